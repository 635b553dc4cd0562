#!/usr/bin/env bats
# EACH, conditions, templates, filters and the plans that run them.

load helpers

# Prints the keys that the arguments leave, on one line.
keys() {
    hashtool "$@" -r EACH '*' ECHO {} | sort | paste -sd ' '
}

plan_is() {
    run -0 --separate-stderr "${@:2}"
    says "plan: $1, because"
}

@test "EACH renames a prefix, but never onto a key that exists" {
    hashtool dump.rdb -d EACH 'old:*' RENAME {} 'new:{*}' | jq -e '.["new:theme"] and .["old:theme"] == null'
    refuses 3 "EACH failed on key 'user:2'" hashtool dump.rdb EACH 'user:*' RENAME {} same
}

@test "EACH with FIELD runs for each matching field" {
    gives 'cart:1 total=10.50' hashtool dump.rdb -r EACH 'c*' FIELD 't*' ECHO '{key} {field}={value}'
}

@test "EACH passes over the hashes that lack a template's field" {
    hashtool dump.rdb -e 'EACH * HINCRBY by-city {.city} 1' HGETALL by-city >replies
    gives '{"Oslo":"2","London":"1"}' tail -n 1 replies
}

@test "EACH covers every database until one is chosen" {
    two='HSET k f 0\nSELECT 3\nHSET k f 3'
    gives '{"k":"0","_db3:k":"3"}' on "$two" EACH k HGET {} f
    gives '{"_db3:k":"3"}' on "$two" --db 3 EACH k HGET {} f
    gives $'"OK"\n{"k":"0"}' on "$two" -e 'SELECT 0' EACH k HGET {} f
    gives $'"OK"\n{"_db20:k":1}' on '{"_db20:k":{"f":"v"}}' -e 'SELECT 20' EACH k HLEN {}
}

@test "substituted bytes are not parsed again, and other braces are literal" {
    gives '{.f}|{key}|{tag}|{"a":1}|x{}' on 'HSET {.f} f {key}' -r EACH '*' ECHO '{key}|{.f}|{tag}|{"a":1}|x{}'
    gives '{key} a b:c' on 'HSET a:b:c f v' -r EACH '*:*' ECHO '{(}key} {*} {*2}'
}

@test "EACH in each reply format" {
    ask() { hashtool dump.rdb "$@" EACH 'user:[12]' HMGET {} name age; }
    gives $'user:1,James,28\nuser:2,Ada,36' ask -t csv
    gives $'James\n28\nAda\n36' ask -r
    gives $'---\nuser:1:\n- James\n- "28"\nuser:2:\n- Ada\n- "36"' ask -t yaml
    assert_equal "$(ask -t resp | head -n 4 | tr -d '\r' | paste -sd ' ')" "*4 \$6 user:1 *2"
    assert_equal "$(ask -t resp3 | head -n 1)" $'%2\r'
}

@test "long replies of several EACH lines come in order under either plan" {
    many_users 20000 >users.jsonl
    for format in json resp yaml text csv; do
        ask=(users.jsonl -t "$format" -e 'EACH * HGETALL {}' -e PING EACH '*' HGET {} id)
        hashtool "${ask[@]}" >streamed
        hashtool --plan load "${ask[@]}" | cmp - streamed
    done
    assert_equal "$(wc -l <streamed)" 40001
}

@test "the earliest failing line is the one reported, under either plan" {
    for plan in --quiet --plan=load; do
        refuses 3 "-e:1: EACH failed on key 'b'" on '{"a":{"f":"1","g":"x"},"b":{"f":"x"}}' -q $plan \
            -e 'EACH * HINCRBY {} f 1' -e 'EACH * HINCRBY {} g 1'
    done
}

@test "conditions" {
    while read -r condition expected; do
        gives "$expected" keys dump.rdb --where "$condition"
    done <<'END'
password user:1 user:2
!name cart:1 old:theme session:u1 session:u2
city=Oslo user:1 user:3
city!=Oslo user:2
name~[AL]* user:2 user:3
name!~A* user:1 user:3
age>=28 user:1 user:2
age<100 user:1 user:2 user:3
total<=10.5 cart:1
name>"K" user:3
name>5
_ttl>3600 session:u1
_len=1 old:theme session:u2
END
    gives user:1 keys dump.rdb --where 'age >= 18' --where city=Oslo
}

@test "a bad condition or template is refused before any input is read" {
    mkfifo never
    refuses 2 "condition 'age=>18', column 4" hashtool never --where 'age=>18'
    refuses 2 'column 1: expected a field name' hashtool never EACH '*' WHERE '=1' DEL {}
    refuses 2 'expected a number' hashtool never --where '_ttl<soon'
    refuses 2 '-e:1: ' hashtool never -e 'EACH a* ECHO x{*2}'
    says 'column 2'
    refuses 2 FIELD hashtool never EACH '*' ECHO '{field}'
    refuses 2 'column' hashtool never --key 'u:{.id'
    refuses 2 'did you mean HDEL?' hashtool never EACH '*' HDELL {} f
    refuses 2 'wrong arguments for HGET' hashtool never EACH '*' HGET {}
    refuses 2 'cannot run under EACH' hashtool never EACH '*' SELECT 1
    refuses 2 'lacks a command' hashtool never EACH '*' WHERE a
}

@test "several -m mean any, and the other filters must all hold" {
    gives 'cart:1 user:1 user:3' keys dump.rdb -m 'user:*' -m 'cart:*' -x '*2'
    gives 'old:theme' keys dump.rdb -H -x '*[0-9]'
    gives '_db15:user:1' hashtool "$DUMPS/redis-8.8-mixed.rdb" --db 15 -m 'user*' -r EACH '*' ECHO '_db15:{key}'
}

@test "--slots follows hash tags" {
    printf 'SET %s 1\n' 123456789 'a{123456789}b' '{}123456789' foo >tags.redis
    gives '123456789 a{123456789}b' keys tags.redis --slots 12739
    gives foo keys tags.redis --slots 0,12000-13000 --slots 12182-12700
}

@test "a key that a filter rejects by name is never decoded" {
    xxd -r -p <<<524544495330303131fe00100161036261640401620101660176ff0000000000000000 >half.rdb
    refuses 4 "key 'a'" hashtool half.rdb
    gives '{"b":{"f":"v"}}' hashtool half.rdb -x a
}

@test "--verbose tells the plan" {
    many_users 20000 >users.jsonl
    plan_is stream hashtool -v dump.rdb
    plan_is stream hashtool -v dump.rdb -d -e 'EACH * HDEL {} age' -e 'CLOCK ADVANCE 1h' EACH '*' PERSIST {}
    plan_is stream hashtool -v users.jsonl -t csv
    plan_is stream hashtool -vq users.jsonl EACH '*' EXPIRE {} 5
    plan_is pick hashtool -v dump.rdb -e 'COPY user:1 c DB 2' HGET user:1 name
    plan_is load hashtool -v dump.rdb EACH '*' COPY {} 'x{key}'
    plan_is stream hashtool -v dump.rdb DBSIZE
    plan_is load hashtool -v dump.rdb RANDOMKEY
    plan_is stream hashtool -v changes.redis
    plan_is load on 'HSET a f 1\nHSET b f 1\nHDEL a f' -v
    plan_is stream piped users.jsonl -v -t csv
    plan_is stream piped users.jsonl -vq EACH '*' EXPIRE {} 5
}

@test "the stream, pick and load plans give the same bytes" {
    python_check properties plans 1 40
}

@test "a stream needs the memory of one record" {
    many_users 600000 | hashtool -o users.rdb
    capped 24 piped users.rdb --threads 2 -d -t rdb -e 'EACH * HDEL {} name' EACH '*' EXPIRE {} 60 >scrubbed.rdb
    gives '{"id":"600000"}' capped 24 hashtool --threads 2 scrubbed.rdb HGETALL user:600000
}

@test "on long input, an error still names its own place" {
    many_users 20000 >users.jsonl
    sed -n 7p users.jsonl >repeat
    sed '15000r repeat' users.jsonl >twice.jsonl
    refuses 4 "twice.jsonl:15001: key 'user:7' occurs twice" hashtool twice.jsonl -o new.json
    refuses 4 "twice.jsonl:15001: key 'user:7' occurs twice" hashtool twice.jsonl DBSIZE
    sed '15000s/"id":"/&x/; 19000s/}//' users.jsonl >faulty.jsonl
    refuses 3 "EACH failed on key 'user:15000'" hashtool faulty.jsonl -q EACH '*' HINCRBY {} id 1
}

@test "long input gives what its records give one by one" {
    python_check properties long 1 2
}
