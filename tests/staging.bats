#!/usr/bin/env bats
# REPLACE, and the filters that make and verify a staging copy.

load helpers

ADDRESS='[\w.+-]+@[\w.-]+'

@test "REPLACE rewrites text wherever it is stored, under both plans" {
    printf '%s\n' 'HSET u:a@b a@b "x a@b y"' 'HPEXPIRE u:a@b 5000 FIELDS 1 a@b' 'SET s josé@b PX 9000' 'RPUSH l a@b 1' \
        'SADD t a@b' 'ZADD z 1 a@b 1 b' 'XADD x 1-0 a@b a@b' 'XGROUP CREATE x a@b 0' 'XGROUP CREATECONSUMER x a@b a@b' |
        hashtool "$NOW" -o in.rdb
    hashtool in.rdb "$NOW" | sed 's/a@b/z3/g; s/josé@b/z6/' >expected.json
    for plan in auto load; do
        gives 11 hashtool in.rdb "$NOW" --plan $plan -o out.rdb REPLACE '*' "$ADDRESS" 'z{match|len}'
        gives '' hashtool "$NOW" --diff out.rdb expected.json
        gives '["b","z3"]' hashtool out.rdb ZRANGE z 0 -1
    done
}

@test "REPLACE drops the text of deleted stream entries" {
    # Redis 8.8 wrote this after XADD s 1 f a@b, XADD s 2 f x and XDEL s 1.
    payload='\x1b\x01\x10\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00\x2a\x2a\x00\x00\x00\x0f\x00\x01\x01\x01\x01\x01\x01\x81\x66\x02\x00\x01\x03\x01\x00\x01\x00\x01\x83\x61\x40\x62\x04\x04\x01\x02\x01\x01\x01\x00\x01\x81\x78\x02\x04\x01\xff\x01\x02\x00\x02\x00\x01\x00\x02\x00\x40\x64\x40\x64\x00\x00\x00\x0e\x00\xc8\xda\x2e\xbe\x17\x72\x99\xab'
    hashtool -n -q -o in.rdb -e "RESTORE s 0 \"$payload\"" SET k c@d
    grep -qa a@b in.rdb
    for plan in auto load; do
        gives 1 hashtool in.rdb --plan $plan -o out.rdb REPLACE '*' "$ADDRESS" hidden
        refute grep -qa a@b out.rdb
        gives '' hashtool --diff in.rdb out.rdb -m s
    done
}

@test "REPLACE and --grep see through the escapes of JSON values" {
    hashtool -n -q -o in.rdb SET k '{"a":"jos\u00e9@b","n":"\"hi\"\nbob@c\\\u0001"}'
    gives '["k"]' hashtool in.rdb --grep josé KEYS '*'
    gives $'2\n{"a":"z6","n":"\\"hi\\"\\nz5\\\\\\u0001"}' hashtool in.rdb -r -e "REPLACE * $ADDRESS z{match|len}" GET k
}

@test "a template in another program's syntax is refused" {
    # shellcheck disable=SC2016
    refuses 2 'write {match1}' hashtool dump.rdb -d REPLACE 'user:*' FIELD email '(.+)@.+' '$1@x'
    refuses 2 '{.email|sha256}' hashtool dump.rdb -d EACH 'user:*' HSET {} email '{email|sha256}'
}

@test "REPLACE takes FIELD, WHERE and groups" {
    gives $'1\n"A.@com"' hashtool dump.rdb -e 'REPLACE user:* WHERE age>30 FIELD e* ^(.).*\.(\w+)$ {match1|upper}.@{match2}' HGET user:2 email
}

@test "keys may take each other's names" {
    for plan in auto load; do
        gives $'{"k2":{"_string":"a"},\n"k3":{"_string":"b"}}' on 'SET k1 a\nSET k2 b\n' --plan $plan -d REPLACE '*' '\d' '{match|add(1)}'
    done
}

@test "REPLACE fails closed, and no message has the replaced text" {
    while IFS=';' read -r cause commands; do
        printf '%b\n' "$commands" | hashtool -o in.rdb
        for plan in auto load; do
            refuses 3 "$cause" hashtool in.rdb --plan $plan -k -o out.rdb REPLACE '*' "$ADDRESS" hidden
            assert [ ! -e out.rdb ]
            refute grep -q @ <<<"${stderr?}"
        done
    done <<'END'
two keys would become key 'k:hidden';SET k:a@b 1\nSET k:c@d 2
two keys would become;SET a@b 1\nSET hidden 2
key 'k:*': two fields;HSET k:a@b a@b 1 c@d 2
two members;ZADD k 1 a@b 2 c@d
two groups;XGROUP CREATE k a@b 0 MKSTREAM\nXGROUP CREATE k c@d 0
not UTF-8;SET k "\\x03a@b\\xff"
matches nothing;SET k v
END
    gives 0 hashtool in.rdb --ignore-unmatched -o out.rdb REPLACE '*' "$ADDRESS" hidden
    refuses 3 'cannot inspect its module value' hashtool "$DUMPS/redis-8.8-mixed.rdb" -q -o no.rdb REPLACE vectors a b
    refuses 3 'is missing' hashtool dump.rdb -o no.rdb REPLACE 'user:*' FIELD name .+ '{.email}'
}

@test "--grep finds text anywhere, and fails on a value that it cannot inspect" {
    commands='SET k:hit 1\nHSET a hit 1\nHSET b f hit\nRPUSH c hit\nZADD d 1 hit\nXGROUP CREATE e hit 0 MKSTREAM\nSET f miss\n'
    gives '["k:hit","a","b","c","d","e"]' on "$commands" --grep 'h.t' --exit-status KEYS '*'
    run -1 on "$commands" --grep none --exit-status
    assert_output '{}'
    refuses 4 'cannot inspect its module value' hashtool "$DUMPS/redis-8.8-mixed.rdb" -m vectors --grep none
    gives '{}' hashtool "$DUMPS/redis-8.8-mixed.rdb" -q --where '_type!=module AND _type!=array' --grep 'no such text'
    assert_equal "$(hashtool appendonly.aof --history --grep 'job:[0-9]' | jq -c 'map(.index)')" '[3]'
}

@test "--fields keeps only those fields, and orders a table's columns" {
    for options in '' '--plan load' '--merge first'; do
        # shellcheck disable=SC2086
        gives $'_key,tmp:a,tmp:b,name\nuser:1,,,James\nuser:3,1,2,Lin' hashtool dump.rdb $options --where city=Oslo --fields 'tmp:*,name' -t csv
    done
    gives $'{"a":{"f":"1"},\n"s":{"_string":"v"}}' on 'HSET a f 1\nHSET b g 1\nHSET a g 2\nSET s v\n' --fields f
    gives '' hashtool dump.rdb -q -o out.rdb --fields name,emial
    says "did you mean 'email'?"
}

@test "--keys-from keeps the listed keys" {
    printf '\xef\xbb\xbfuser:3\r\n\r\nqueue\r\nnone' >keys.txt
    gives '["user:3","queue"]' bash -c "hashtool dump.rdb --keys-from - KEYS '*' <keys.txt | jq -c 'sort | reverse'"
    gives 0 hashtool dump.rdb --keys-from /dev/null DBSIZE
    refuses 2 'only once' hashtool --keys-from - <keys.txt
}

@test "--sample keeps related keys together, the same on every run" {
    { seq 2000 | sed 's/.*/SET user:& 1\nSET cart:&:items 1\nSET x{&}9 1/' && echo 'SET settings 1'; } >keys.redis
    hashtool keys.redis --sample 10% -r KEYS '*' >sample
    grep -qx settings sample
    count=$(grep -c ^user sample)
    ((count > 150 && count < 250))
    gives 3 bash -c "sed -nE 's/^[a-z]+[:{]([0-9]+).*/\1/p' sample | uniq -c | awk '{ print \$1 }' | sort -u"
    hashtool keys.redis --sample 10% -r KEYS '*' | cmp - sample
    refute cmp -s sample <(hashtool keys.redis --sample 10% --seed 1 -r KEYS '*')
    refuses 2 percentage hashtool keys.redis --sample 0.1
}

@test "--sort-keys gives equal text for equal data" {
    expected=$'{"a":{"_set":["10","9"]},\n"b":{"x":"1","y":"2"},\n"_db1:a":{"_list":["z","a"]}}'
    gives "$expected" on 'SELECT 1\nRPUSH a z a\nSELECT 0\nHSET b y 2 x 1\nSADD a 9 10\n' --sort-keys
    gives "$expected" hashtool --sort-keys <<<"$expected"
}

@test "-i is refused under the new filters" {
    for option in --grep=a --fields=name --keys-from=changes.redis --sample=50%; do
        refuses 2 'saving over the input' hashtool dump.rdb -i $option
    done
}
