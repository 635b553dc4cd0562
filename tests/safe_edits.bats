#!/usr/bin/env bats
# Commands and options whose mistakes must not pass for results.

load helpers

@test "an EACH write that matches nothing saves nothing, under every plan" {
    for plan in --quiet --plan=load --keep-going; do
        while IFS=';' read -r line cause; do
            refuses 3 "$cause" hashtool dump.rdb --now +0s -q "$plan" -o staging.rdb -e "$line"
            assert [ ! -e staging.rdb ]
            gives '' hashtool dump.rdb --now +0s -q "$plan" --ignore-unmatched -o allowed.rdb -e "$line"
        done <<'END'
EACH users:* HDEL {} password;no hash matches 'users:*'
EACH users:* DEL {};no key matches 'users:*'
EACH user:* HDEL {} email pasword;'pasword' (did you mean 'password'?)
EACH user:* HSET {} contact {.emial};'emial' (did you mean 'email'?)
EACH user:* FIELD temp:* HDEL {} {field};a field matching 'temp:*'
EACH user:* HEXPIRE {} 60 NX FIELDS 1 cod;the field 'cod'
EACH user:* HEXPIRE {} 60 NX cod;the field 'cod'
EACH user:* HGETDEL {} FIELDS 1 cod;the field 'cod'
END
    done
}

@test "a WHERE that selects nothing, a read, and a run without a dump are no failure" {
    gives '{}' hashtool dump.rdb -o new.rdb EACH 'user:*' WHERE 'age>200' HDEL {} password
    gives '{}' hashtool dump.rdb EACH 'users:*' HDEL {} password
    gives '' hashtool dump.rdb -q -o new.rdb -e 'EACH users:* HGET {} x' DEL visits
}

@test "a long printed dump is withheld until its EACH has matched" {
    many_users 20000 >users.jsonl
    refuses 3 "'pasword'" hashtool users.jsonl -d EACH '*' HDEL {} pasword
    hashtool users.jsonl -d -t jsonl EACH user:20000 HDEL {} name >edited.jsonl
    run -1 hashtool --diff users.jsonl edited.jsonl
    assert_output 'HDEL user:20000 name'
}

@test "a script that is given as a dump is refused" {
    for line in 'EACH user:* HDEL {} password' 'HDEL user:1 password'; do
        echo "$line" >scrub.redis
        refuses 2 'use -f' hashtool dump.rdb scrub.redis -o staging.rdb
    done
    assert [ ! -e staging.rdb ]
}

@test "a relative TTL that has already ended in system time is not saved" {
    for line in 'EACH user:* EXPIRE {} 86400' 'HEXPIRE user:1 60 name' 'SET k v EX 5' 'HSETEX h EX 5 FIELDS 1 f v'; do
        for file in new.rdb new.json; do
            refuses 4 'CLOCK SHIFT system' hashtool dump.rdb -q -o $file -e "$line"
            assert [ ! -e $file ]
        done
        gives '' hashtool dump.rdb -q -o kept.rdb --now +0s -e "$line"
    done
    hashtool dump.rdb -q -o new.rdb -e 'CLOCK SHIFT system' EXPIRE user:1 86400
    assert [ "$(hashtool new.rdb --now system TTL user:1)" -gt 86000 ]
    gives '' hashtool dump.rdb -q -o new.rdb -e 'EXPIRE missing 5' EXPIRE user:1 0
    echo '{"k":{"f":"v","_ttl":60}}' >more.json
    refuses 4 "key 'k'" hashtool dump.rdb more.json -o new.rdb
}

@test "a key that leaves the chosen slots is refused" {
    refuses 4 "key 'acct:" hashtool dump.rdb -q --slots 2600-2700 -o part.rdb EACH 'user:*' RENAME {} 'acct:{*}'
    says 'outside --slots'
    assert [ ! -e part.rdb ]
}

@test "commands for a cluster hold one database" {
    { many_users 20000 && echo '{"_key":"user:1","_db":1,"f":"v"}'; } >two.jsonl
    refuses 4 "key 'user:1' in database 1 is in a second database" hashtool two.jsonl --slots 0-16383 -t resp
    gives $'SELECT 1\nHSET user:1 f v\nSELECT 0' hashtool two.jsonl --slots 0-16383 --db 1 -t commands
}

@test "a query of database 0 points to keys in other databases" {
    echo '{"_db1:session:1":{"f":"v"}}' >other.json
    while IFS=';' read -r line expected; do
        gives "$expected" hashtool other.json -e "$line"
        says 'read database 0, but' --db
        gives "$expected" hashtool other.json --db 0 -e "$line"
        says_nothing
    done <<'END'
KEYS session:*;[]
DBSIZE;0
SCAN 0;["0",[]]
HGETALL session:1;{}
END
}

@test "every plan gives one result" {
    printf '{"_key":"%s","f":"value"}\n' a b b >twice.jsonl
    for line in 'HGET a f' 'EACH a HGET {} f' DBSIZE; do
        refuses 4 "key 'b' occurs twice" hashtool twice.jsonl -e "$line"
    done
    head -n 2 twice.jsonl >once.jsonl
    for dump in dump.rdb once.jsonl; do
        hashtool $dump "$NOW" --stats CONFIG SET hash-max-listpack-value 3 >streamed
        hashtool $dump "$NOW" --stats --plan load CONFIG SET hash-max-listpack-value 3 | cmp - streamed
        jq -e '.encodings.hashtable > 1' streamed
    done
}

@test "a template cannot build a value past the limit" {
    { printf '{"k":{"f":"' && head -c 30000000 /dev/zero | tr '\0' x && echo '"}}'; } >big.json
    refuses 4 'exceeds the limit of 512 MiB' hashtool big.json -q -o new.rdb \
        EACH k HSET {} g "$(printf '{.f}%.0s' {1..18})"
    assert [ ! -e new.rdb ]
}

@test "payloads are for the target, else for the input's server" {
    get_version() { hashtool "$@" | head -c -1 | tail -c 10 | head -c 1 | xxd -p; }
    gives 50 get_version dump.rdb -r --target valkey-9.1 DUMP visits
    gives 09 get_version dump.rdb -r --target redis-6.2 DUMP visits
    hashtool dump.rdb --target valkey-9.1 -m session:u1 -o valkey.rdb
    gives 50 get_version valkey.rdb -r DUMP session:u1
    hashtool valkey.rdb --now +0s --existing keep -t commands | grep -F 'P\x00'
    refuses 3 '--target redis-7.4' hashtool dump.rdb --target redis-6.2 DUMP session:u1
}
