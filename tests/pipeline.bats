#!/usr/bin/env bats
# The thread pool and the pipeline: results do not depend on how work is divided.

load helpers

@test "the pool, the executor and the pipeline pass their unit tests" {
    "$BUILD_DIR/test_pipeline"
}

@test "output, replies and notices are the same for every division of the work" {
    python_check determinism scripts 1 16
}

@test "the first error is the same for every division of the work" {
    python_check determinism errors 1 20
}

@test "a hash in parts gives what it gives whole" {
    python_check determinism huge_hash 1 3
}

@test "output that has begun ends at the record before the error" {
    { many_users 20000 && many_users 1; } >twice.jsonl
    for threads in 1 8; do
        run -4 --separate-stderr hashtool --threads $threads twice.jsonl -t jsonl
        assert_equal "${#lines[@]}" 20000
        says "twice.jsonl:20001: key 'user:1' occurs twice"
    done
}

@test "compressed output is the same for every thread count, and other programs read it" {
    many_users 60000 >users.jsonl
    for pair in gz:gzip zst:zstd; do
        hashtool users.jsonl --threads 1 -o "one.jsonl.${pair%:*}"
        hashtool users.jsonl --threads 8 -o "eight.jsonl.${pair%:*}"
        cmp "one.jsonl.${pair%:*}" "eight.jsonl.${pair%:*}"
        "${pair#*:}" -dc "eight.jsonl.${pair%:*}" | cmp - users.jsonl
    done
}

@test "-v prints the operators of each pass" {
    gives '"James"' hashtool -v dump.rdb -m 'user:*' --where 'age>1' HGET user:1 name
    says 'pass: input -> find highest database -> filter -> select -> assemble -> expire -> where -> store'
    run -0 --separate-stderr hashtool -v --plan load dump.rdb -t csv
    says 'plan: load, because --plan' 'pass: store -> check values -> write csv'
    refuses 2 'from 1 to 256' hashtool --threads 0 dump.rdb
}

@test "a bulk RENAME that collides gives the reply of the load plan" {
    gives $'{"a":{"f":"1"},\n"xa":{"f":"2"}}' on '{"xa":{"f":"1"},"xxa":{"f":"2"}}' -v -d EACH 'x*' RENAME {} '{*}'
    says 'plan: load, because a renamed key may collide'
    refuses 3 "key 'a' already exists" on '{"xa":{"f":"1"},"a":{"f":"2"}}' -d EACH 'x*' RENAME {} '{*}'
}

@test "a command that fails inside a huge hash prints no part of it" {
    { seq 100000 | sed 's/.*/HSET huge field:& &/' && echo 'HSET huge last text'; } | hashtool -o huge.rdb
    refuses 3 'not an integer' hashtool huge.rdb -d -t resp EACH huge FIELD '*' HINCRBY {} '{field}' 1
}

@test "a wrong checksum is reported before the failure of a command" {
    sed 's/Ada/Eve/' dump.rdb >damaged.rdb
    refuses 4 checksum hashtool damaged.rdb -q -o out.json EACH '*' HINCRBY {} name 1
}
