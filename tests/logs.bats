#!/usr/bin/env bats
# Dumps that are commands: RESP, script lines and append-only files.

load helpers

@test "an unsupported write leaves only its own key unknown" {
    printf 'HSET h f v\nRPUSH l a\nJSON.SET j . 1\nGEOSEARCHSTORE g h FROMMEMBER a BYRADIUS 1 km\n' >log
    gives $'"v"\n["a"]' hashtool log -e 'HGET h f' LRANGE l 0 -1
    refuses 4 "key 'j' is unknown" hashtool log -o new.json
    says '--lossy or -x'
    gives $'{"h":{"f":"v"},\n"l":{"_list":["a"]}}' hashtool log -x '[jg]'
    gives $'{"h":{"f":"v"},\n"l":{"_list":["a"]}}' hashtool log --lossy
    says "key 'j'" "key 'g'"
    refuses 3 'is unknown' hashtool log DUMP j
}

@test "writes that overwrite a hash remove it" {
    while read -r write; do
        gives '{}' on "HSET h f v\n$write" -H
    done <<'END'
SET h 1
MSET a 1 h 2
MSETEX 1 h 1 EX 100
SETEX h 100 v
PSETEX h 100000 v
SINTERSTORE h a b
ZUNIONSTORE h 1 a
ZRANGESTORE h a 0 -1
SORT a STORE h
GEORADIUS a 0 0 1 km STOREDIST h
BITOP AND h a
DELEX h
END
    for write in 'SETNX h 1' 'MSETNX a 1 h 2' 'LPUSH h a' 'LMOVE a h LEFT LEFT' 'XGROUP CREATE h g 0' 'PUBLISH h x'; do
        gives '{"h":{"f":"v"}}' on "HSET h f v\n$write" -H
    done
    gives '{"l":{"f":"v"}}' on 'RPUSH l a\nLPOP l\nHSET l f v'
}

@test "a logged script is refused by name" {
    { resp HSET h f v && resp EVAL 'return 1' 0; } >log.aof
    refuses 4 "byte offset 35: the log runs a script with 'EVAL'" hashtool log.aof
}

@test "a command that the data made fail has no effect, and is reported" {
    gives '{"s":{"_string":"a"}}' on 'SET s a\nHSET s f v'
    says '1 command had no effect' WRONGTYPE
}

@test "transactions are applied whole or not at all" {
    gives '["b"]' on 'MULTI\nSET a 1\nDISCARD\nMULTI\nSET b 1\nEXEC' KEYS '*'
    refuses 4 'ends inside MULTI' on 'SET a 1\nMULTI\nSET b 1'
}

@test "functions are loaded, replaced and deleted" {
    printf 'FUNCTION LOAD REPLACE "#!lua name=lib\\n%s"\n' a b >functions
    gives '{"_server":{"function:lib":"#!lua name=lib\nb"}}' hashtool functions
    gives '{}' on 'FUNCTION LOAD "#!lua name=lib"\nFUNCTION DELETE lib'
    gives '{}' on 'FUNCTION LOAD "#!lua name=lib"\nFUNCTION FLUSH'
    refuses 4 'payload' on 'FUNCTION RESTORE x'
}

@test "the clock of an AOF is its last timestamp" {
    { printf '#TS:1600000000\r\n' && resp SET k v EX 100 && printf '#TS:1600000060\r\n'; } >log.aof
    gives 40 hashtool log.aof TTL k
}

@test "a log is replayed whole before it is filtered" {
    gives '{"b":{"f":"2"}}' on 'HSET a f 1\nHSET c f 0\nRENAME a b\nHINCRBY b f 1' -m '[bc]' --where 'f>1'
}

@test "a later log cannot remove what an earlier input brought" {
    gives 10 on 'FLUSHALL\nHSET h f v' dump.rdb - DBSIZE
}

@test "an AOF directory needs one manifest and all its files" {
    cp -r "$DUMPS/redis-8.8-aof" aof
    chmod -R u+w aof
    gives '"Ada"' hashtool aof/*.manifest HGET user:1 name
    rm aof/*.base.rdb
    refuses 5 'base.rdb: cannot open' hashtool aof DBSIZE
    rm aof/*.manifest
    refuses 4 manifest hashtool aof DBSIZE
}

write_timed_log() {
    printf '#TS:1600000000\r\n' && resp SELECT 0 && resp HSET h f 1
    printf '#TS:1600000060\r\n' && resp MULTI && resp HSET h f 2
    printf '#TS:1600000061\r\n' && resp EXEC
    printf '#TS:1600000120\r\n' && resp FLUSHALL
}

@test "--now replays a log up to that time, and never half a transaction" {
    write_timed_log >log.aof
    while read -r time expected; do
        gives "$expected" hashtool log.aof --now "$time" HGET h f
        gives "$expected" piped log.aof --now "$time" HGET h f
    done <<'END'
1600000000 "1"
1600000060 "1"
1600000119 "2"
-10s "2"
1600000120 null
+0s null
END
    refuses 4 'before the start of the log' hashtool log.aof --now 1599999999
}

@test "--now stops a directory's replay, and is refused before its base" {
    mkdir aof
    hashtool -n --now 1599999000 -q -o aof/base.rdb HSET h f 0
    write_timed_log >aof/1.aof
    resp HSET h f 3 >aof/2.aof
    printf 'file %s seq %d type %s\n' base.rdb 1 b 1.aof 1 i 2.aof 2 i >aof/a.manifest
    gives '"0"' hashtool aof --now 1599999500 HGET h f
    gives '"2"' hashtool aof --now 1600000100 HGET h f
    gives '"3"' hashtool aof HGET h f
    refuses 4 'before the start of the log' hashtool aof --now 1599998999
}

@test "the clock of a log without timestamps is its modification time" {
    hashtool -n --now 1600000000 -q -o base.rdb HSET k f v
    { cat base.rdb && resp SELECT 0 && resp PEXPIREAT k 1600604860000; } >log.aof
    touch -d @1600604800 log.aof
    gives 60 hashtool log.aof TTL k
    gives -2 piped log.aof TTL k
    gives 160 hashtool log.aof --now 1600604700 TTL k
    says 'no #TS lines'
    touch -d @1500000000 log.aof
    gives 604860 hashtool log.aof TTL k
}

@test "damage after an RDB preamble is an error" {
    log=$DUMPS/redis-6.2-preamble.aof
    # shellcheck disable=SC2016
    LC_ALL=C sed -z '0,/\*2\r\n$6\r\nSELECT/s//X2\r\n$6\r\nSELECT/' "$log" >damaged.aof
    gives 1 bash -c "cmp -l '$log' damaged.aof | wc -l"
    refuses 4 'expected a command' hashtool damaged.aof -H
    refuses 4 'expected a command' piped damaged.aof -H
}

@test "only a server's log is replayed with expiration suspended" {
    gives '{"s":{"b":"2"}}' on 'HSET s a 1\nEXPIRE s 0\nHSET s b 2\n'
    says '1 key had expired'
    { resp SELECT 3 && resp HSET s a 1 && resp PEXPIREAT s 1 && resp PERSIST s; } >log
    gives '{"_db3:s":{"a":"1"}}' hashtool log
}

@test "--history lists a log's commands, and filters select among them" {
    { write_timed_log && resp SET other 1; } >log.aof
    gives '{"index":2,"time":"2020-09-13T12:26:40Z","db":0,"command":["HSET","h","f","1"]}
{"index":4,"time":"2020-09-13T12:27:40Z","db":0,"command":["HSET","h","f","2"]}
{"index":6,"time":"2020-09-13T12:28:40Z","db":0,"command":["FLUSHALL"]}' hashtool log.aof --history -m h -t jsonl
    assert_equal "$(piped log.aof --history | jq length)" 7
    gives '[]' hashtool log.aof --history --db 3 -m other --now 1600000100
    refuses 2 'append-only file' hashtool dump.rdb --history
}

@test "--stop-before replays up to a command, and never half a transaction" {
    write_timed_log >log.aof
    for pair in 2:null 3:'"1"' 5:'"1"' 6:'"2"'; do
        gives "${pair#*:}" hashtool log.aof --stop-before "${pair%%:*}" HGET h f
    done
    refuses 2 'stop-before' hashtool log.aof --stop-before 0
    refuses 4 'stop-before' hashtool log.aof --stop-before 99 DBSIZE
}

@test "a server's log with an incomplete end loads as the server loads it" {
    { resp SELECT 0 && resp SET a 1; } >whole
    { cat whole && resp SET b 1 | head -c -3; } >short
    { cat whole && resp MULTI && resp SET b 1; } >open
    for log in short open; do
        gives '["a"]' hashtool $log KEYS '*'
        says 'dropped an incomplete'
    done
    resp SET b 1 | head -c -3 >handmade.resp
    refuses 4 'byte offset 0' hashtool handmade.resp DBSIZE
}

@test "cluster commands and Valkey's XX GT are replayed" {
    payload=$(hashtool dump.rdb -t text DUMP visits)
    printf '%s\n' "RESTORE-ASKING a 0 $payload" 'SET b 1' 'SET c 1' 'TRIMSLOTS RANGES 1 3300 3300' \
        'CLUSTER FLUSHSLOT 7365' 'HSET h f v' 'HPEXPIREAT h 1700000001000 FIELDS 1 f' \
        'HPEXPIREAT h 1700000002000 XX GT FIELDS 1 f' >log.aof
    gives $'["a","h"]\n[2]' hashtool log.aof "$NOW" -e 'KEYS *' HTTL h f
}
