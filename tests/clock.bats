#!/usr/bin/env bats
# The logical clock and expiry.

load helpers

@test "the clock starts at the time that the first input records" {
    gives '["1767225600","0"]' hashtool dump.rdb TIME
    for format in json jsonl yaml csv rdb; do
        hashtool dump.rdb --now +1500ms -o "later.$format"
        gives '[58500]' hashtool "later.$format" HPTTL session:u1 code
        gives '{"session:u1":[58500]}' hashtool "later.$format" EACH '*u1' HPTTL {} code
        gives '["1767225601","500000"]' piped "later.$format" - fixtures.yaml TIME
    done
}

@test "without a recorded time it starts at the system's" {
    before=$(date +%s)
    now=$(on '{"k":{"f":"v"}}' -r TIME | sed -n 1p)
    assert [ "$before" -le "$now" ]
    assert [ "$now" -le "$(date +%s)" ]
}

@test "--now takes each spelling of a time" {
    while read -r expected time; do
        gives "$expected" hashtool dump.rdb --now "$time" CLOCK ADVANCE 0
    done <<'END'
1700000000000 1700000000
1700000000500 @1700000000.5
1700000000123 1700000000123ms
1700000000000 2023-11-14T22:13:20Z
1700000000000 2023-11-14 22:13:20
1700000000250 2023-11-15T00:13:20.25+02:00
1699920000000 2023-11-14
1767231000000 +1h30m
1767139200000 -1d
1767225690000 +90
END
    refuses 2 'ms' hashtool -n --now 1700000000000
    refuses 2 '2023-02-30' hashtool -n --now 2023-02-30
    refuses 2 '14/11/2023' hashtool -n --now 14/11/2023
}

@test "a field is gone at its deadline, and a hash goes with its last field" {
    gives '1 [1] 1700000000009 1 1700000000010 0 0' script 'HSET h a 1' 'HPEXPIRE h 10 a' \
        'CLOCK ADVANCE 9ms' 'HLEN h' 'CLOCK ADVANCE 1ms' 'EXISTS h' DBSIZE
    gives '{"session:u1":{"token":"abc","_expires_at_ms":1767312000000,"_clock_ms":1767225660000}}' \
        hashtool dump.rdb -m session:u1 --now +60s
    says '1 field had expired'
}

@test "-q hides the notice of what had expired, unless a file is saved without it" {
    run -0 --separate-stderr hashtool dump.rdb -q --now +2d
    says_nothing
    run -0 --separate-stderr hashtool dump.rdb -q --now +2d -o new.rdb
    says '1 key had expired'
}

@test "the clock never moves back, but CLOCK SHIFT takes the deadlines along" {
    refuses 3 'cannot move back' hashtool dump.rdb CLOCK SET 2020-01-01
    gives $'1577836800000\n[1577836860]\n86400' hashtool dump.rdb -e 'CLOCK SHIFT 2020-01-01' \
        -e 'HEXPIRETIME session:u1 code' TTL session:u1
}

@test "deadlines follow a key through RENAME, COPY, MOVE and SWAPDB" {
    gives '2 [1] 1700000001000 "OK" 1 1 "OK" 1700000011000 {"b":"2"} "OK" {"b":"2"}' script \
        'HSET h a 1 b 2' 'HEXPIRE h 10 a' 'CLOCK ADVANCE 1' 'RENAME h g' 'COPY g c' 'MOVE c 1' \
        'SWAPDB 0 1' 'CLOCK ADVANCE 10' 'HGETALL c' 'SELECT 1' 'HGETALL g'
}

@test "many clock steps over many deadlines cost only what expires" {
    # A look at every key on every step would be 4e10 looks, far past ten seconds.
    briefly() { { is_sanitized || ulimit -t 10; } && "$@"; }
    { seq 200000 | sed 's/.*/HSETEX k& PX & FIELDS 1 f v/' &&
        seq 199999 | sed 's/.*/CLOCK ADVANCE 1ms/' && echo 'KEYS *'; } >steps
    capped 100 briefly hashtool -n -f steps >replies
    gives '["k200000"]' tail -n 1 replies
}

@test "a huge hash that comes in parts expires as a whole one does" {
    # The first and last fields go first, then the middle, and then all.
    seq 60000 | awk '{ print "HSETEX h PX", ($1 < 9000 || $1 > 50000 ? 10 : $1 % 2 ? 20 : 30), "FIELDS 1 field" $1, "value" }' |
        hashtool "$NOW" -n -q -f - -o huge.rdb EXPIRE h 60
    for now in +0ms +10ms +20ms +30ms; do
        for format in json yaml; do
            hashtool -q huge.rdb --now $now -t $format | cmp - <(hashtool -q huge.rdb --now $now -t $format --merge last)
        done
        hashtool -q huge.rdb --now $now -t resp | hashtool "$NOW" --from resp -o later.rdb
        gives '' hashtool --diff later.rdb <(hashtool -q huge.rdb --now $now -t rdb)
    done
    gives '{}' hashtool huge.rdb --now +30ms
    says '1 key and 60000 fields had expired'
}
