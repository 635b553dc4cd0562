#!/usr/bin/env bats
# Memory and CPU time that grow only as the job needs, under a cap on both.

load helpers

@test "SCAN and HSCAN skip what has been deleted" {
    seq 300000 | sed 's/.*/SET & 1/' >keys.redis
    seq 2 300000 | sed 's/.*/DEL &\nSCAN 0 COUNT 1/' >scans.redis
    gives '' capped_cpu 8 hashtool keys.redis -q -f scans.redis
    seq 300000 | sed 's/.*/HSET h & 1/' >fields.redis
    seq 300000 | sed 's/.*/HDEL h &\nHSCAN h 0 COUNT 1/' >scans.redis
    gives '' capped_cpu 8 hashtool fields.redis -q -f scans.redis
}

@test "many databases take linear time" {
    seq 120000 | sed 's/.*/{"_key":"k","_db":&,"f":"v"}/' >many.jsonl
    for plan in auto load; do
        capped_cpu 8 hashtool many.jsonl --plan $plan -d -t jsonl EACH k HSET {} f v | cmp - many.jsonl
    done
}

@test "consecutive CLOCK commands cost a stream no more than one" {
    many_users 200000 | sed 's/}$/,"_ttl":9000}/' >timed.jsonl
    seq 2500 | sed 's/.*/CLOCK ADVANCE 1s/' >steps.redis
    run -0 --separate-stderr capped_cpu 8 hashtool timed.jsonl "$NOW" -v -r -f steps.redis EACH user:7 TTL {}
    assert_equal "${lines[-1]}" 6500
    says 'plan: stream'
}

@test "inputs are opened one at a time" {
    many_users 1100 | split -l 1 -a 3 - part-
    gzip part-*
    ulimit -n 64
    gives 1100 capped 40 hashtool --threads 2 part-* DBSIZE
}

@test "whole-dump jobs stream" {
    many_users 600000 | sed "s/}$/,\"text\":\"$(printf 'x%.0s' {1..60})\"}/" | hashtool -o users.rdb
    stream() { capped 72 hashtool --threads 2 "$@"; }
    gives 600000 capped 24 hashtool --threads 2 users.rdb DBSIZE
    assert_equal "$(capped 24 hashtool --threads 2 users.rdb -r KEYS '*' | tail -n 1)" user:600000
    stream users.rdb -q -o renamed.rdb EACH 'user:*' RENAME {} 'u:{*}'
    gives '"7"' hashtool renamed.rdb HGET u:7 id
    assert_equal "$(capped 24 hashtool --threads 2 -t csv < <(cat users.rdb) | wc -l)" 600001
    hashtool users.rdb -o users.resp
    assert_equal "$(stream users.resp | sha1sum)" "$(hashtool users.rdb | sha1sum)"
    is_sanitized || refuses 5 'out of memory' stream users.resp --plan load
}

@test "EACH reads and edits a huge hash in parts" {
    seq 1000000 | sed 's/.*/HSET huge field:& value:&/' | hashtool -o huge.rdb
    stream() { capped 24 hashtool --threads 2 huge.rdb "$@"; }
    gives '{"huge":1000000}' stream EACH '*' HLEN {}
    gives '{"huge":"value:999"}' stream EACH '*' HGET {} field:999
    stream -q -o edited.rdb EACH '*' FIELD 'field:*[1-9]' HDEL {} '{field}'
    gives 100000 hashtool edited.rdb HLEN huge
}

@test "a long reply or value is not held in memory twice" {
    hashtool -n -q -o one.rdb HSET h f "$(printf 'x%.0s' {1..1000})"
    assert_equal "$(capped 24 hashtool one.rdb -r HRANDFIELD h -300000 WITHVALUES | wc -l)" 600000
    { printf '*3\r\n\x243\r\nSET\r\n\x241\r\nk\r\n\x2430000000\r\n' && head -c 30000000 /dev/zero && printf '\r\n'; } | hashtool -o big.rdb
    assert_equal "$(capped 100 hashtool --threads 2 big.rdb -t commands | wc -c)" 120000009
}

@test "the input after a huge value is not copied for every batch" {
    { printf '{"_key":"big","_string":"' && head -c 34000000 /dev/zero | tr '\0' x && echo '"}' && many_users 500000; } >big.jsonl
    HASHTOOL_BATCH_SIZE=1024 gives 500001 capped_cpu 5 hashtool big.jsonl DBSIZE
}
