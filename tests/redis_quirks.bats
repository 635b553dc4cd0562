#!/usr/bin/env bats
# Kinds of fault that users have met in other dump tools and in servers.

load helpers

FORMATS=(rdb resp commands json jsonl yaml csv tsv)
DEADLINE_MS=4000000000456
# One hash, whose field a has that deadline, as each server's RDB file in hex.
REDIS_TYPE_24=524544495330303132fe00180168c8419452a30300000201016101780001620179ff0000000000000000
VALKEY_TYPE_22=56414c4b4559303830fe001601680201610178c8419452a303000001620179ffffffffffffffffff0000000000000000
# An RDB file whose one key had a minute left when it was written.
BACKUP_OF_2020=524544495330303039fa056374696d650a31363030303030303030fe00fc606a6f87740100000401680101660176ff0000000000000000

unhex() {
    xxd -r -p <<<"$1" >"$2"
}

# The data that a line of commands makes is the same after each format.
survives() {
    local format
    hashtool -n "$NOW" -e "$1" -d -t commands >expected
    for format in "${FORMATS[@]}"; do
        hashtool -n "$NOW" -e "$1" -d -t "$format" | hashtool "$NOW" -t commands | cmp - expected
    done
}

@test "names and values that are not UTF-8 survive, and stay distinct in JSON" {
    line='HSET h "\xfe" 1 "\xff" "\x80\x00"'
    survives "$line"
    assert_equal "$(hashtool -n -d -e "$line" | jq '.h | length')" 2
}

@test "quotes and control bytes survive, and jq reads them back" {
    line='HSET h a "[\"x\"]" b "\x1a"'
    survives "$line"
    assert_equal "$(hashtool -n -d -e "$line" | jq -r '.h.a + .h.b')" $'["x"]\x1a'
}

@test "an empty value and a key with a space survive" {
    survives 'HSET "a b" f ""'
    gives '1 1 0' script 'HSET "a b" f ""' 'HEXISTS "a b" f' 'HSTRLEN "a b" f'
}

@test "YAML readers do not take strings for booleans, numbers or null" {
    hashtool -n -d -t yaml HSET h a true b 007 c no d null e 1e3 >five.yaml
    /usr/bin/python3 -c '
import yaml, ruamel.yaml
for load in yaml.safe_load, ruamel.yaml.YAML(typ="safe", pure=True).load:
    assert list(load(open("five.yaml"))["h"].values()) == "true 007 no null 1e3".split()'
}

@test "an old backup is read at its own time, not today's" {
    unhex $BACKUP_OF_2020 old.rdb
    gives $'"v"\n60000' hashtool old.rdb -e 'HGET h f' PTTL h
    gives null hashtool old.rdb --now system HGET h f
    says '1 key had expired'
}

@test "field deadlines survive every format" {
    unhex $REDIS_TYPE_24 redis.rdb
    for format in "${FORMATS[@]}"; do
        hashtool redis.rdb -t "$format" | hashtool -t rdb >back.rdb
        gives "[$DEADLINE_MS,-1]" hashtool back.rdb HPEXPIRETIME h FIELDS 2 a b
    done
}

@test "Valkey's type 22 is not read as Redis's" {
    unhex $REDIS_TYPE_24 redis.rdb
    unhex $VALKEY_TYPE_22 valkey.rdb
    gives "$(hashtool "$NOW" redis.rdb)" hashtool "$NOW" valkey.rdb
    assert_output -p "$DEADLINE_MS"
}

@test "milliseconds are not written as seconds" {
    survives $'HSET h f v\nPEXPIREAT h 4102444800123'
    grep -x 'PEXPIREAT h 4102444800123' expected
}

@test "increments keep a deadline, and HSET clears it" {
    gives "1 [1] 2 \"2.5\" [$DEADLINE_MS] 0 [-1]" script 'HSET h a 1' "HPEXPIREAT h $DEADLINE_MS FIELDS 1 a" \
        'HINCRBY h a 1' 'HINCRBYFLOAT h a 0.5' 'HPEXPIRETIME h a' 'HSET h a 1' 'HPEXPIRETIME h a'
}

@test "expired fields are not counted" {
    gives '2 [1] 1700000000010 1 ["b"]' script 'HSET h a 1 b 2' 'HPEXPIRE h 10 FIELDS 1 a' \
        'CLOCK ADVANCE 10ms' 'HLEN h' 'HRANDFIELD h 5'
}

@test "a log is not replayed against today" {
    log=('HSET h f v' 'HPEXPIREAT h 1000 FIELDS 1 f' 'HPERSIST h FIELDS 1 f')
    printf '%s\n' '#TS:2' "${log[@]}" >log
    gives '{"h":{"f":"v"}}' hashtool log
    gives '1 [2] [-2]' script "${log[@]}"
}

@test "a field named twice in one command is handled in turn" {
    gives '1 "2" [2,-2]' script 'HSETEX d EX 100 FIELDS 2 f 1 f 2' 'HGET d f' 'HEXPIRE d 0 FIELDS 2 f f'
}

@test "HEXPIRE gives -2 for a missing key, and takes no deadline as infinite" {
    gives '[-2,-2] 1 [0] [1]' script 'HEXPIRE nokey 10 FIELDS 2 a b' 'HSET h a 1' \
        'HEXPIRE h 10 GT FIELDS 1 a' 'HEXPIRE h 10 LT FIELDS 1 a'
}

@test "HINCRBYFLOAT prints the digits that Redis does" {
    [[ $(uname -m) == x86_64 ]] || skip 'long double is wider here'
    gives '3 "10.6" "5210.43000000000000016" "207.10000000000000001"' script \
        'HSET h a 10.50 b 5200 c 7.1' 'HINCRBYFLOAT h a 0.1' 'HINCRBYFLOAT h b 10.43' \
        'HINCRBYFLOAT h c 2.0e2'
}

@test "an unknown RDB version or type is refused with its offset" {
    unhex "${REDIS_TYPE_24/30303132/30303939}" version.rdb
    refuses 4 'byte offset 0: unknown RDB version 99' hashtool version.rdb
    unhex "${REDIS_TYPE_24/fe0018/fe0063}" type.rdb
    refuses 4 'byte offset 11: unknown type 99' hashtool type.rdb
}

@test "other types do not abort an export" {
    hashtool "$DUMPS/redis-8.8-mixed.rdb" >all.json
    jq -e '.["user:1"].name and .stream._stream.entries and .vectors._opaque == "module" and ._server' all.json
    hashtool "$DUMPS/redis-8.8-mixed.rdb" -H | jq -e 'length == 24'
}

@test "damage is not reported as success" {
    unhex "${REDIS_TYPE_24:0:50}" cut.rdb
    refuses 4 'byte offset 25' hashtool cut.rdb -o new.json
    LC_ALL=C sed s/James/Jamez/ dump.rdb >changed.rdb
    refuses 4 'byte offset' hashtool changed.rdb -o new.json
    assert [ ! -e new.json ]
}

@test "an AOF may hold a preamble, timestamps and transactions" {
    unhex $REDIS_TYPE_24 log.aof
    { printf '#TS:1700000000\r\n' && resp MULTI && resp HSET h c z && resp SET s 1 && resp EXEC; } >>log.aof
    gives '["a","b","c"]' hashtool log.aof HKEYS h
    gives '["1700000000","0"]' piped log.aof TIME
}

@test "a hash of a million fields is converted in little memory and in batches" {
    seq 1000000 | sed 's/.*/HSET h field& value&/' | hashtool -o huge.rdb
    for format in json jsonl yaml resp commands rdb; do
        capped 24 hashtool huge.rdb -o "out.$format"
    done
    cmp <(tail -c +80 huge.rdb | head -c -8) <(tail -c +80 out.rdb | head -c -8)
    gives 1000000 hashtool out.json HLEN h
    gives 1000000 hashtool out.resp HLEN h
    assert_equal "$(grep -a '^\*' out.resp | tr -d '*\r' | sort -n | tail -n 1)" 1026
}

# tests/servers does the same to a real server.
@test "--existing merges with, replaces or keeps a live key" {
    restore() { on 'HSET h a 2 b 2' -t resp --existing "$1" | hashtool -n -e 'HSET h a 1 c 9' -f - -d -k; }
    gives '{"h":{"a":"2","c":"9","b":"2"}}' restore merge
    gives '{"h":{"a":"2","b":"2"}}' restore replace
    run -3 --separate-stderr restore keep
    assert_output '{"h":{"a":"1","c":"9"}}'
}

@test "a null bulk string in a command is refused with its offset" {
    # shellcheck disable=SC2016
    refuses 4 'byte offset 13' on '*2\r\n$3\r\nDEL\r\n$-1\r\n'
}
