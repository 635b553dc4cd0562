#!/usr/bin/env bats
# --stats and --diff.

load helpers

# usage: report FILTER ARG...
report() {
    hashtool --stats "${@:2}" | jq -c "$1"
}

@test "--stats describes the dump and its patterns" {
    gives '["rdb","redis 8.8.0",14,1767225600000,9,21,[{"db":0,"keys":9}],7,1]' report \
        '[.format, .server, .rdb_version, .clock_ms, .keys, .fields, .databases, .types.hash, .types.list]' dump.rdb
    gives '["user:*",3,15,3,{"field":"city","approximate":false,"hashes":3,"bytes":26}]' report \
        '.patterns[0] | [.pattern, .keys, .fields, .keys_without_deadline, .schema[0]]' dump.rdb
    gives '[["1m",0,1],["1d",1,0]]' report '[.expiry[] | select(.keys + .fields > 0) | [.[]]]' dump.rdb
}

@test "--stats comes after filters and commands, and goes with -o" {
    gives '[3,13]' report '[.keys, .fields]' dump.rdb -m 'user:*' -o users.rdb EACH '*' HDEL {} password
    gives 3 hashtool users.rdb DBSIZE
    hashtool dump.rdb --stats -t yaml | grep -x 'keys: 9'
    gives 0 report .keys -n
}

@test "--stats folds ids out of keys" {
    printf 'SET %s 1\n' cart:17:items cart:18:items '{user:1}:a' page/3f9a9c mail:a@b.c tag:red user123 \
        img_9fz3 550e8400-e29b-41d4-a716-446655440000 config >keys.redis
    gives '["*","cart:*:items","config","img_*","mail:*","page/*","tag:*","user*","{user:*}:a"]' \
        report '[.patterns[].pattern] | sort' keys.redis
}

@test "--stats stays bounded, and marks what that makes approximate" {
    seq 200000 | tr 0-9 g-p | sed 's/.*/{"_key":"a:&:x","&":"v"}/' | hashtool -o words.rdb
    capped 40 hashtool words.rdb --stats >words.json
    gives '[200000,1001,"a:*",true,"*",true]' jq -c '[([.patterns[].keys] | add), (.patterns | length),
        (.patterns[0] | .pattern, .approximate, (.schema[0] | .field, .approximate))]' words.json
    seq 1000 | sed 's/.*/HSET k:& item:& 1 name x/' >items.redis
    gives '[["name",false,1000],["item:*",true,true]]' report \
        '.patterns[0].schema | [(.[0] | [.field, .approximate, .hashes]), (.[1] | [.field, .approximate, .hashes <= 1000])]' items.redis
    hashtool words.rdb --stats -t text | grep '^  ~ a:\*'
}

@test "--stats ranks hashes, and tells what raising a threshold saves" {
    long=$(printf %0100d 0)
    printf '%s\n' "HSET wide $(seq -f 'f%g 1' -s ' ' 600)" "HSET long f $long" "HSET heavy f $(printf %09999d 0)" \
        "HSET both $(seq -f 'f%g 1' -s ' ' 550) g $long" 'HSET small f v' >shapes.redis
    hashtool shapes.redis -o shapes.json
    gives '["wide","heavy"]' report '[.biggest_by_fields[0].key, .biggest_by_bytes[0].key]' shapes.json
    gives '[1,4,1,2,1]' report '.encodings | [.listpack, .hashtable, .past_entries_only, .past_value_only, .past_both]' shapes.json
    before=$(report .estimated_memory_bytes shapes.json)
    after=$(report .estimated_memory_bytes shapes.json CONFIG SET hash-max-listpack-entries 1024)
    gives "[1024,1,$((before - after))]" report '.encodings.raises[0] | [.value, .hashes, .estimated_saved_bytes]' shapes.json
}

@test "the page fits 80 columns, and shows no control bytes" {
    hashtool "$DUMPS/redis-8.8-mixed.rdb" --stats -t text HSET "$(printf '名%.0s' {1..40})"$'\e[2J' \
        "$(printf '\e名%.0s' {1..9})" "$(printf %099999d 0)" >page
    assert [ "$(wc -L <page)" -le 80 ]
    refute grep -q $'\e' page
    grep -c █ page
}

@test "--diff prints the commands that turn OLD into NEW" {
    hashtool dump.rdb --now +0s -q -o new.yaml -f changes.redis -e 'HDEL user:1 password' -e 'DEL cart:1' \
        -e 'PERSIST session:u1' -e 'HPERSIST session:u1 code' -e 'SET old:theme 1' HSET fresh f v
    run -1 hashtool --diff dump.rdb new.yaml
    assert_equal "$(sort <<<"$output")" 'DEL cart:1
HDEL user:1 password
HPERSIST session:u1 FIELDS 1 code
HPEXPIREAT user:1 1767225900000 FIELDS 1 code
HSET fresh f v
HSET user:1 age 29 code 4711
PERSIST session:u1
SET old:theme 1
hashtool: 1 changed key has a TTL that has already ended in system time'
    run -1 hashtool --diff -q dump.rdb new.yaml
    assert_output ''
    gives '' hashtool --diff dump.rdb new.yaml -m 'user:[23]'
}

@test "--diff lists old and new values" {
    echo '{"k":{"a":"1","b":"2"},"s":{"_string":"x"}}' >old.json
    run -1 on '{"k":{"a":"3","c":"4","_ttl":1}}' "$NOW" --diff -t json old.json -
    gives '["changed","k",null,null,null,1700000001000]
["changed","k","a","1","3",null]
["removed","k","b","2",null,null]
["added","k","c",null,"4",null]
["removed","s",null,"x",null,null]' jq -c '.[] | [.change, .key, .field, .old, .new, .new_expires_at_ms]' <<<"$output"
}

@test "--diff sees content, not encoding or order" {
    for name in redis-7.2 valkey-9.1; do
        gives '' hashtool --diff -m 'hash:*' -m 'list:*' -m 'set:*' -m 'zset:*' -x '*noise*' -x hash:big-value \
            "$DUMPS/redis-6.2-mixed.rdb" "$DUMPS/$name-mixed.rdb"
    done
    hashtool "$DUMPS/redis-8.8-mixed.rdb" -m 'list:*' -m 'set:*' -m 'zset:*' -t jsonl | sort >all.jsonl
    for type in list set zset; do
        grep "\"$type:" all.jsonl | jq -c '._key = "k" | del(._expires_at_ms)' >values
        run -1 hashtool --diff -q <(head -n 1 values) <(tail -n 1 values)
    done
}

@test "--diff compares at NEW's clock, and its patch replaces what had expired" {
    hashtool dump.rdb --now +2d -q -o later.rdb
    gives '' hashtool --diff dump.rdb later.rdb
    hashtool later.rdb -iq HSET session:u1 fresh 1
    run -1 hashtool --diff dump.rdb later.rdb
    assert_output $'DEL session:u1\nHSET session:u1 fresh 1'
}

@test "--diff tells of functions that differ" {
    hashtool "$DUMPS/redis-7.2-mixed.rdb" -m '*' -o keys.json
    refuses 1 'function library' hashtool --diff "$DUMPS/redis-7.2-mixed.rdb" keys.json
}

@test "the difference from A to B, applied to A, gives B" {
    python_check properties diff 1 25
}

@test "--diff gives JSON Lines one change to a line" {
    hashtool dump.rdb -q -o new.rdb -e 'DEL visits' HDEL user:1 age city
    run -1 hashtool --diff dump.rdb new.rdb -t jsonl
    assert_equal "${#lines[@]}" 3
    gives "$(jq -sc . <<<"$output")" bash -c 'hashtool --diff dump.rdb new.rdb -t json; [[ $? == 1 ]]'
    gives '' hashtool --diff dump.rdb dump.rdb -t jsonl
}
