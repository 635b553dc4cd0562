#!/usr/bin/env bats
# What changes when a person is watching.

load helpers

# usage: on_terminal TYPED SHELL_COMMAND
on_terminal() {
    TERM=xterm python_check terminal "$@"
}

@test "JSON is indented and coloured, unless NO_COLOR or --color says otherwise" {
    plain=$'{\n  "apples": "3",\n  "total": "10.50"\n}'
    run -0 on_terminal '' 'hashtool dump.rdb HGETALL cart:1'
    assert_output -p $'\e['
    gives "$plain" sed $'s/\e\\[[0-9;]*m//g' <<<"$output"
    gives "$plain" on_terminal '' 'NO_COLOR=1 hashtool dump.rdb HGETALL cart:1'
    gives "$plain" on_terminal '' 'hashtool dump.rdb --color never HGETALL cart:1'
    gives '{"apples":"3","total":"10.50"}' on_terminal '' 'NO_COLOR=1 hashtool dump.rdb -t jsonl HGETALL cart:1'
    hashtool dump.rdb --color always | grep -c $'\e\\['
    on_terminal '' "NO_COLOR=1 hashtool $DUMPS/redis-8.8-mixed.rdb" | jq -c . | cmp - <(hashtool "$DUMPS/redis-8.8-mixed.rdb" | jq -c .)
}

@test "--stats is a page, in colour unless NO_COLOR is set" {
    run -0 on_terminal '' 'hashtool dump.rdb --stats'
    assert_output -p $'\e[1mKey patterns'
    gives "$(hashtool dump.rdb --stats -t text)" on_terminal '' 'NO_COLOR=1 hashtool dump.rdb --stats'
}

@test "rows are aligned on a terminal, and at the prompt" {
    on_terminal '' "hashtool dump.rdb QUERY 'user:*' RETURN name,city" | grep -q '^Ada    London'
    on_terminal $'QUERY user:* RETURN name,city\nquit\n' 'hashtool dump.rdb -f -' | grep -q '^Ada    London'
}

@test "control bytes in data never reach the terminal" {
    printf '%s\n' 'HSET "k\x1b[2J" "f\xc2\x9b" "\x1b]0;2J\a\x7f" g "\x9b"' >escapes.redis
    for arguments in -t\ {json,jsonl,yaml,csv,tsv,commands,resp} '--stats' \
        -t\ {text,json,yaml,resp3}' EACH "*" HGETALL {}' '-r EACH "*" HGETALL {}' 'EACH "*" HINCRBY {} g 1'; do
        on_terminal '' "NO_COLOR=1 hashtool escapes.redis $arguments; true" >screen
        grep -q 2J screen
        refute env LC_ALL=C grep -q $'[\e\a\x7f\x9b]' screen
    done
    refuses 5 '\x1b' hashtool $'no\e[2J.rdb'
}

@test "RDB is not dumped to the screen, nor is a dump awaited from the keyboard" {
    run -2 on_terminal '' 'hashtool dump.rdb -t rdb'
    assert_output -p 'use -o FILE'
    run -2 on_terminal '' 'hashtool HGETALL user:1'
    assert_output -p 'no dump to read'
}

@test "changes that are saved nowhere are pointed out" {
    run -0 on_terminal '' 'hashtool dump.rdb HDEL user:1 age'
    assert_output -p 'not saved'
    run -0 on_terminal '' 'hashtool dump.rdb EACH "*" HDEL {} age'
    assert_output -p 'not saved'
    run -0 on_terminal '' 'hashtool dump.rdb EACH "*" HDEL {} none'
    refute_output -p 'not saved'
    gives 1 hashtool dump.rdb HDEL user:1 age
    says 'the changes were not saved'
}

@test "the prompt survives a failed command and a faulty line" {
    run -3 on_terminal $'GET user:1\nECHO "open\nSELECT 2\nECHO alive\n\4' 'hashtool dump.rdb -t text -f -'
    assert_output -e 'hashtool> .*\(error\) WRONGTYPE.*input:2: .*hashtool\[2\]> .*"alive"'
}

@test "progress appears after a second, but never in a pipeline" {
    many_users 20000 >users.jsonl
    mkfifo slow
    feed='{ head -n 5000 users.jsonl; sleep 1.2; tail -n +5001 users.jsonl; } >slow &'
    run -0 on_terminal '' "$feed hashtool slow -o new.json"
    assert_output -e 'reading .*B/s'
    gives 20000 on_terminal '' "$feed hashtool slow DBSIZE | cat"
    # Only a run that took over a second, however slow the machine, may have shown it.
    started_us=${EPOCHREALTIME/./}
    run -0 on_terminal '' 'hashtool dump.rdb -o new.json'
    ((${EPOCHREALTIME/./} - started_us >= 1000000)) || assert_output ''
    run -0 hashtool users.jsonl --progress always -o new.json
    assert_output -e 'reading \[#*\.*\] +[0-9]+% .*B/s +0:00 left'
}

@test "saving after commands that changed nothing is pointed out, even under -q" {
    gives 'hashtool: the commands changed no key' on_terminal '' 'hashtool dump.rdb -q -o new.rdb HDEL users:1 password'
    gives '' hashtool dump.rdb -q -o new.rdb HDEL users:1 password
    says 'the commands changed no key'
    gives '' on_terminal '' 'hashtool dump.rdb -q -o new.rdb EACH "user:*" HDEL {} password'
    gives '' on_terminal '' 'hashtool dump.rdb -q -o new.rdb DEL visits'
}

@test "quit ends the prompt, and what was done is saved" {
    run -0 on_terminal $'DEL visits\nquit\n' 'hashtool dump.rdb -i -f -'
    gives 0 hashtool dump.rdb EXISTS visits
    refuses 3 'unknown command' hashtool -n -e quit
}
