#!/usr/bin/env bats
# Damaged input is never taken for whole, and --salvage keeps what it can.

load helpers

@test "every truncation and changed byte of a checksummed dump is refused" {
    step=1
    ! is_sanitized || step=37
    damage refused $step "$DUMPS/redis-8.8-lfu.rdb"
    damage refused $((step * 6)) dump.rdb
}

@test "without a checksum, damage causes no crash or hang" {
    step=1
    ! is_sanitized || step=5
    for name in redis-6.2 redis-8.8 valkey-9.1; do
        damage survived $((step * 5)) "$DUMPS/$name-no-checksum.rdb"
    done
    hashtool "$DUMPS/redis-8.8-mixed.rdb" -t rdb -m 'stream:*' -m 'array*' -m vectors -m 'ttl:small' |
        { head -c -8 && head -c 8 /dev/zero; } >types.rdb
    damage survived $((step * 40)) types.rdb
}

@test "a file's checksum is verified before anything is printed" {
    many_users 20000 | hashtool -t rdb | LC_ALL=C sed 's/number 19999/number 19998/' >changed.rdb
    refuses 4 checksum hashtool changed.rdb
    refuses 4 checksum hashtool changed.rdb -t resp
    refuses 4 checksum hashtool changed.rdb -e PING EACH '*' HGETALL {}
    refuses 4 checksum hashtool changed.rdb HGETALL user:1
}

@test "output from a damaged pipe is left unterminated" {
    many_users 20000 | hashtool -o whole.rdb
    head -c -100 whole.rdb >cut.rdb
    run -4 --separate-stderr piped cut.rdb
    assert [ "${#output}" -gt 0 ]
    run ! jq . <<<"$output"
}

@test "--salvage keeps the whole records before the damage, and exits 4" {
    many_users 3 >whole.jsonl
    for format in rdb resp jsonl; do
        hashtool whole.jsonl -t $format | head -c -12 >"cut.$format"
        refuses 4 "cut.$format:" hashtool "cut.$format" -o kept.csv
        assert [ ! -e kept.csv ]
        refuses 4 'kept every record before that' hashtool "cut.$format" --salvage -o kept.csv
        gives '["user:1","user:2"]' hashtool kept.csv KEYS '*'
        rm kept.csv
    done
}

@test "--salvage drops a transaction or a huge hash that is cut short" {
    { resp SET a 1 && resp MULTI && resp SET b 1; } >cut.resp
    run -4 --separate-stderr hashtool --salvage cut.resp KEYS '*'
    assert_output '["a"]'
    { echo 'SET a 1' && seq 100000 | sed 's/.*/HSET h field& value&/'; } | hashtool -o whole.rdb
    head -c -100 whole.rdb >cut.rdb
    run -4 --separate-stderr hashtool --salvage cut.rdb
    assert_output '{"a":{"_string":"1"}}'
}

@test "two dumps in one file are not taken for the first" {
    cat dump.rdb dump.rdb >twice.rdb
    refuses 4 'a second dump' hashtool twice.rdb
}

@test "an RDB file that holds a key twice is not loaded, unless --merge chooses" {
    twice=(hashtool --now 1000 "$TESTS_DIR/fuzz/findings/rdb/key-twice")
    refuses 4 "byte offset 163: key '' occurs twice" "${twice[@]}" DBSIZE
    for how in fields first last; do
        gives '["user:1","table",""]' "${twice[@]}" --merge $how KEYS '*'
    done
    refuses 4 "byte offset 163: key '' occurs twice" "${twice[@]}" -t jsonl
}

@test "RESTORE refuses a hash of no fields" {
    # The finding lacks a payload's end: version 14, and zeros for no checksum.
    payload=$({ cat "$TESTS_DIR/fuzz/findings/payload/no-fields" && printf '\x0e' && head -c 9 /dev/zero; } |
        xxd -p | sed 's/../\\x&/g' | tr -d '\n')
    refuses 3 'ERR Bad data format' hashtool -n --now 1000 -e "RESTORE k 0 \"$payload\""
}

@test "both halves of a long file are verified" {
    many_users 300000 | hashtool -o long.rdb
    assert [ "$(wc -c <long.rdb)" -gt 9000000 ]
    gives '{"user:7":2}' hashtool long.rdb EACH user:7 HLEN {}
    for id in 12345 298765; do
        LC_ALL=C sed "s/number $id/number ${id%5}6/" long.rdb >changed.rdb
        refuses 4 checksum hashtool changed.rdb
        refuses 4 checksum hashtool changed.rdb HLEN user:7
    done
    { head -c -8 long.rdb && head -c 8 /dev/zero; } >unsummed.rdb
    gives 2 hashtool unsummed.rdb HLEN user:7
}

@test "--salvage resumes after 64 zeroed bytes in every format" {
    python_check salvage zeroed_bytes 1 4
}

@test "--salvage says when a database is uncertain, and takes linear time" {
    many_users 20000 | hashtool -o users.rdb
    { head -c 5000 users.rdb && head -c 3000000 /dev/zero | tr '\0' '\2' && tail -c +6000 users.rdb; } >damaged.rdb
    run -4 --separate-stderr capped_cpu 10 hashtool --salvage damaged.rdb DBSIZE
    ((output > 19900 && output < 20000))
    says 'wrong database'
}

@test "--salvage keeps every key of an intact log whose values are 0" {
    hashtool -n -q -o zeros.rdb MSET a 0 b 0 '' 0 d 0
    { cat zeros.rdb && resp SELECT 0 && resp SET e 0; } >zeros.aof
    gives 5 hashtool --salvage zeros.aof DBSIZE
}

@test "RESTORE refuses a stream whose idmp_maxsize is 0" {
    payload='\x1b\x00\x00\x00\x06\x00\x00\x00\x00\x00\x00\x01SIZE\x00\x00\x00\x0e\x00\x00\x00\x00\x00\x00\x00\x00\x00'
    gives '"OK"' hashtool -n -e "RESTORE k 0 \"${payload/SIZE/\\x01}\""
    refuses 3 'ERR Bad data format' hashtool -n -e "RESTORE k 0 \"${payload/SIZE/\\x00}\""
}
