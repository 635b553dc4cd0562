#!/usr/bin/env bats
# Options, operands, scripts, messages and exit statuses.

load helpers

@test "a dump is read from a file, a redirection, a pipe or -" {
    gives '"James"' hashtool dump.rdb HGET user:1 name
    gives '"James"' hashtool HGET user:1 name <dump.rdb
    gives '"James"' piped dump.rdb hget user:1 name
    gives '"James"' piped dump.rdb - HgEt user:1 name
    says_nothing
}

@test "options and dumps mix, and -e and -f run in order before the operand" {
    echo 'HINCRBY user:1 age 10' >ten
    gives $'29\n39\n40\n40' hashtool -e 'HINCRBY user:1 age 1' dump.rdb -f ten \
        -r -e 'HINCRBY user:1 age 1' HGET user:1 age
}

@test "an argument that spells an option is refused unless -- came first" {
    for option in -q --quiet --to=yaml -rq -o; do
        refuses 2 "'$option' follows the command" hashtool -n HSET h f "$option"
        gives "{\"h\":{\"f\":\"$option\"}}" hashtool -n -d -- HSET h f "$option"
    done
    gives '{"h":{"-1":"--","-every":"-"}}' hashtool -n -d HSET h -1 -- -every -
}

@test "a mistyped command, option or format gets a suggestion" {
    refuses 2 'did you mean HGETALL?' hashtool dump.rdb HGETAL user:1
    refuses 3 'did you mean HGETALL?' hashtool dump.rdb -e 'HGETAL user:1'
    refuses 2 'did you mean --output?' hashtool dump.rdb --outptu x
    refuses 2 'did you mean yaml?' hashtool dump.rdb -t yml
    refuses 2 'did you mean HEXPIRE?' hashtool --help HEXPIER
    refuses 2 'a Redis command that hashtool does not support' hashtool dump.rdb BLPOP queue 0
    refuses 2 'use -e' hashtool dump.rdb 'HGETALL user:1'
    refuses 2 "'FETCH' is neither a file nor a command" hashtool dump.rdb FETCH queue 0 -1
    refuses 2 'did you mean jsonl?' hashtool dump.rdb -t ndjson
    refuses 3 'it takes: key field' hashtool dump.rdb HGET user:1
    refuses 5 'missing.rdb: cannot open' hashtool missing.rdb
}

@test "a file named like a command gets a hint at ./" {
    cp dump.rdb dump
    refuses 2 'write ./dump' hashtool dump
    refuses 2 'write ./dump' hashtool dump -t yaml
    refuses 2 'write ./dump' hashtool dump DBSIZE
    gives 9 hashtool ./dump DBSIZE
}

@test "wrong options and values are usage errors that name them" {
    while IFS='|' read -r message arguments; do
        # shellcheck disable=SC2086
        refuses 2 "$message" hashtool dump.rdb $arguments
    done <<'END'
unknown option '-y'|-y
--to needs an argument|-t
--quiet takes no argument|--quiet=yes
not one of: fields, first, last|--merge all
not one of: merge, replace, keep|--existing skip
not one of: auto, always, never|--color yes
--seed: 'x' is not a number|--seed x
--db: '-1' is not a number|--db -1
only one database|--db 1 --db 2
--slots: '5-1'|--slots 0,5-1
--slots: '16384'|--slots 16384
--target|--target redis-2.0
--now|--now yesterday
given only once|--key {.a} --key {.b}
--key is for plain rows|--key {.id}
only one file|-o a -o b
-i cannot be used with -o|-i -o a
-i needs exactly one|-i dump.rdb
to convert it, use -o|-i -t yaml
-n cannot be used with|-n
reply format|--from text
reply format|-t text
add -d|-t rdb PING
are for replies|-r
needs a command|--exit-status
--stats cannot be used with -d|--stats -d
--stats writes text, json or yaml|--stats -t csv
needs two dumps|--diff
--diff cannot be used with commands|--diff dump.rdb PING
--diff cannot be used with -d|--diff dump.rdb -d
--diff cannot be used with --merge|--diff dump.rdb --merge last
--diff writes|--diff dump.rdb -t csv
read only once|- -f -
END
}

@test "a failed command stops the run, after the replies before it" {
    printf 'HLEN user:1\nHINCRBY user:1 name 1\nPING\n' >failing
    run -3 --separate-stderr hashtool dump.rdb -f failing
    assert_output 5
    says 'hashtool: failing:2: HINCRBY failed: ERR hash value is not an integer'
    refuses 3 'hashtool: -e:2: GET failed: WRONGTYPE' hashtool dump.rdb -q -e PING -e 'GET user:1'
}

@test "-k shows errors among the replies, or on standard error if those are hidden" {
    run -3 --separate-stderr hashtool dump.rdb -k -e 'HGET visits a' PING
    assert_line -n 0 -p '{"_error":"WRONGTYPE'
    assert_line -n 1 '"PONG"'
    says '1 command failed'
    refuses 3 '-e:1: HGET failed: WRONGTYPE' hashtool dump.rdb -kq -e 'HGET visits a' PING
}

@test "an error inside EXEC, or a MULTI left open, is a failed command" {
    refuses 3 'EXEC failed: WRONGTYPE' hashtool dump.rdb -q -e MULTI -e 'INCR user:1' EXEC
    refuses 3 'inside MULTI' hashtool dump.rdb -q -o new.rdb -e MULTI HSET h f v
    assert [ ! -e new.rdb ]
}

@test "--exit-status tells whether the last reply is false" {
    for command in 'HGET user:1 none' 'HEXISTS user:1 none' 'HGETALL none' 'EACH none* DEL {}'; do
        run -1 hashtool dump.rdb --exit-status -e PING -e "$command"
    done
    for command in 'HGET user:1 age' 'HEXISTS user:1 age' 'EACH user:* HLEN {}'; do
        run -0 hashtool dump.rdb --exit-status -e 'GET none' -e "$command"
    done
}

@test "scripts have redis-cli's quotes, comments, and any line ends" {
    printf '%s\r\n' $'\xef\xbb\xbf# comment' '' "HSET h colour #fff 'it\\'s' \"\\x41\\n\" # why" >lines
    gives '{"h":{"colour":"#fff","it'\''s":"A\n"}}' hashtool -n -d -f lines
    gzip lines
    gives 2 hashtool -n -f lines.gz
    resp HSET h 'a b' $'c\r\n' >commands.resp
    gives '{"h":{"a b":"c\r\n"}}' hashtool -n -d -f commands.resp
}

@test "a faulty script is refused with its place before anything runs" {
    printf 'PING\nHSET h f "open\n' >faulty
    refuses 4 'faulty:2: ' hashtool -n -f faulty
    refuses 2 '-e:1: ' hashtool -n -e 'ECHO "a"b'
    refuses 5 'none: cannot open' hashtool -n -f none
}

@test "a script too long to read ahead runs whole" {
    yes 'HINCRBY user:1 age 1' | head -n 30000 >long || true
    gives '{"user:1":{"age":"30000"}}' hashtool -n -d -f long
    yes PING | head -n 30000 >reads || true
    refuses 2 'only read' hashtool -n -q -f reads -o new.json
    assert [ ! -e new.json ]
}

@test "-f - answers each command before the next is sent" {
    coproc hashtool dump.rdb -f - 3>&-
    local pid=$COPROC_PID input=${COPROC[1]}
    for age in 29 30; do
        echo 'HINCRBY user:1 age 1' >&"$input"
        read -r -t 20 answer <&"${COPROC[0]}"
        assert_equal "$answer" "$age"
    done
    exec {input}>&-
    wait "$pid"
}

@test "input that is empty or in no format is refused" {
    refuses 4 'use -n' hashtool DBSIZE
    refuses 4 'name it with --from' on 'nonsense\n'
    gives 0 hashtool --from jsonl DBSIZE
}

@test "--version and --help" {
    gives 'hashtool 2.0' hashtool -V
    run -0 hashtool --help
    assert [ "${#lines[@]}" -le 60 ]
    refute_output -e $'[^\n]{80}'
    run -0 hashtool --help hexpire
    assert_line -n 0 'HEXPIRE key seconds [NX | XX | GT | LT] FIELDS count field...'
}

@test "habits from elsewhere get a pointer" {
    refuses 2 'use --db 2' hashtool dump.rdb -n 2 DBSIZE
    refuses 2 'see man hashtool-commands' hashtool dump.rdb FETCH queue 0 -1
    refuses 2 'a condition is one argument' hashtool dump.rdb EACH '*' WHERE age AND city HLEN {}
    echo 'HDEL user:1 password' >scrub.redis
    run -2 --separate-stderr hashtool dump.rdb scrub.redis -o new.rdb
    says 'to run it as a script, use -f'
    head -c 200 dump.rdb >cut.rdb
    refuses 4 '--salvage keeps' hashtool cut.rdb DBSIZE
}
