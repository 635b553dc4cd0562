#!/usr/bin/env bats
# How the store holds data never shows.

load helpers

@test "values of every length come back, whether or not they are all hex digits" {
    digits=$(printf '0123456789abcdef%.0s' {1..5})
    for ((length = 0; length <= 70; length++)); do
        value=${digits:length % 10:length}
        for text in "$value" "${value}g" "A$value" "$value:" "/$value" "\`$value"; do
            printf '%s\n' "$text" >>expected
            printf 'HSET new:%s f "%s"\nHSET old f "%s"\nHGET old f\n' "$((++count))" "$text" "$text" >>script
        done
    done
    hashtool -n -r -f script | awk 'NR % 3 == 0' | cmp - expected
    hashtool script -r EACH 'new:*' HGET {} f | cmp - expected
    hashtool script -r EACH 'new:*' ECHO '{.f}' | cmp - expected
    hashtool script -x old -t jsonl | jq -r .f | cmp - expected
}

@test "hashes that all keep growing come through the closing of gaps" {
    many_users 60000 >users.jsonl
    for round in {1..6}; do
        echo "EACH * HSET {} field$round '{.name} in round $round'"
        echo "EACH *$round EXPIRE {} 100$round"
    done >grow.redis
    seq 100 | sed 's/.*/EACH user:1?? HSET {} wide& &/' >>grow.redis
    hashtool users.jsonl "$NOW" -f grow.redis -d >streamed.json
    hashtool users.jsonl "$NOW" -f grow.redis -d --merge last | cmp - streamed.json
    gives '"user number 59999 in round 6"' hashtool streamed.json HGET user:59999 field6
}

@test "a long value gives the same cursors and picks in a stream as when loaded" {
    { printf 'HSET h a %02000d b %03000d' 0 0 && printf ' f%d v' {1..20} && echo; } | hashtool -o long.json
    printf 'EACH * %s\n' 'HSET {} x 1 y 2' 'HSCAN {} 0 COUNT 1 NOVALUES' 'HRANDFIELD {} -20' >picks.redis
    gives "$(hashtool long.json --seed 1 -f picks.redis --merge last)" hashtool long.json --seed 1 -f picks.redis
}
