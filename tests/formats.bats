#!/usr/bin/env bats
# Reading and writing dumps.

load helpers

@test "every sample gives the content that its server had" {
    python_check samples reading
}

@test "every sample comes back the same through every format" {
    python_check samples round_trips
}

@test "random content comes back the same through every pair of formats" {
    python_check properties formats 1 6
}

@test "jq, YAML 1.1, YAML 1.2 and CSV readers see the same strings" {
    python_check properties readers 1 15
}

@test "encodings that no sample has are read" {
    python_check crafted
}

@test "RDB output keeps the input's version and copies untouched values" {
    for name in redis-6.2 redis-7.2 redis-7.4 redis-8.8 valkey-9.1; do
        hashtool "$DUMPS/$name-mixed.rdb" -o copy.rdb
        cmp -n 9 copy.rdb "$DUMPS/$name-mixed.rdb"
        hashtool "$DUMPS/$name-mixed.rdb" -q -o loaded.rdb DEL none
        piped "$DUMPS/$name-mixed.rdb" -q -o spooled.rdb DEL none
        cmp copy.rdb loaded.rdb
        cmp copy.rdb spooled.rdb
    done
    # Left to itself hashtool would compress these values.
    hashtool "$DUMPS/redis-8.8-hashes-uncompressed.rdb" -q -o copy.rdb DEL none
    hashtool copy.rdb | hashtool -o rebuilt.rdb
    assert [ "$(wc -c <rebuilt.rdb)" -lt $(($(wc -c <copy.rdb) / 2)) ]
}

@test "RDB from text has the lowest version that holds the data" {
    assert_equal "$(on 'HSET h f v' -t rdb | head -c 9)" REDIS0009
    assert_equal "$(on 'HSETEX h EX 60 FIELDS 1 f v' -t rdb | head -c 9)" REDIS0012
    assert_equal "$(hashtool dump.rdb --target valkey-9.0 -t rdb | head -c 9)" VALKEY080
}

@test "what a target cannot hold is refused by name, unless --lossy" {
    for format in rdb resp; do
        refuses 4 "field TTLs (key 'session:u1')" \
            hashtool dump.rdb --now +0s --target redis-7.2 -t $format
        run -0 --separate-stderr hashtool dump.rdb --now +0s --target redis-6.2 --lossy -q -o old.$format
        says "dropped field TTLs: key 'session:u1'"
        gives '"list"' hashtool old.$format --now 2026-01-01 TYPE queue
        gives '[-1]' hashtool old.$format --now 2026-01-01 HTTL session:u1 code
    done
    refuses 4 'function library' hashtool "$DUMPS/redis-7.2-mixed.rdb" -m none --target redis-6.2 -t rdb
    refuses 4 '--target redis-7.4' hashtool "$DUMPS/redis-7.2-mixed.rdb" -o new.rdb -q HEXPIRE user:1 60 name
    refuses 4 'cannot hold module data' hashtool "$DUMPS/redis-8.8-module-aux.rdb" -t resp
}

@test "functions go into RDB always, and into text unless there is a filter" {
    hashtool "$DUMPS/redis-7.2-mixed.rdb" -m user:1 -t rdb | hashtool | jq -e ._server
    hashtool "$DUMPS/redis-7.2-mixed.rdb" -m user:1 | jq -e '._server == null'
}

@test "metadata that follows its key in JSON is not left out of RESP" {
    hashtool "$DUMPS/redis-8.8-key-metadata.rdb" -o metadata.json
    refuses 4 '--merge last' hashtool metadata.json -o metadata.resp
    hashtool metadata.json --merge last -o metadata.resp
    gives '' hashtool --diff "$DUMPS/redis-8.8-key-metadata.rdb" metadata.resp
}

@test "commands select a database only on leaving 0, and end there" {
    gives $'HSET a f v\nSELECT 2\nHSET b f v\nSELECT 0' on '{"a":{"f":"v"},"_db2:b":{"f":"v"}}' -t commands
}

@test "stale deadlines are kept from a live server unless the clock was chosen" {
    refuses 4 "key 'session:u1' has a TTL that ended in the past" hashtool dump.rdb -t resp
    says '--now system' 'CLOCK SHIFT system'
    refuses 4 'in the past' hashtool dump.rdb -o new.redis -q HSET h f v
    gives 'HSET session:u2 token xyz' hashtool dump.rdb -m 'session:*' --now system -t commands
    hashtool dump.rdb -d -t resp CLOCK SHIFT system >fresh.resp
    assert [ "$(hashtool fresh.resp TTL session:u1)" -gt 86000 ]
}

@test "gzip and zstd, of several members too, are unpacked, and packed by name" {
    many_users 20000 >users.jsonl
    for pair in gzip:gz zstd:zst; do
        hashtool users.jsonl -o "packed.jsonl.${pair#*:}"
        "${pair%:*}" -dc "packed.jsonl.${pair#*:}" | cmp - users.jsonl
        { head -n 5 users.jsonl | "${pair%:*}" && tail -n +6 users.jsonl | "${pair%:*}"; } >members
        piped members -t jsonl | cmp - users.jsonl
        hashtool members -t csv | hashtool -t jsonl | cmp - users.jsonl
        head -c -20 members >short
        refuses 4 'unexpected end' hashtool short DBSIZE
    done
}

@test "a key that comes twice is refused, unless --merge says what to do" {
    echo '{"k":{"a":"1","b":"1"},"s":{"_string":"1"}}' >one.json
    echo '{"_key":"k","b":"2","c":"2"}' >two.jsonl
    refuses 4 "two.jsonl:1: key 'k' occurs twice" hashtool one.json two.jsonl
    refuses 4 "key 'k' occurs twice" hashtool one.json two.jsonl DBSIZE
    refuses 4 'occurs twice' hashtool dump.rdb dump.rdb
    gives '{"a":"1","b":"2","c":"2"}' hashtool one.json two.jsonl --merge fields HGETALL k
    gives '{"a":"1","b":"1"}' hashtool one.json two.jsonl --merge first HGETALL k
    gives '{"b":"2","c":"2"}' hashtool one.json two.jsonl --merge last HGETALL k
    gives '["k"]' hashtool one.json two.jsonl --merge fields --where a=1 --where c=2 KEYS '*'
    refuses 4 'as a string and a hash' on 'HSET s f v' one.json - --merge fields
}

@test "JSON scalars keep their text, null is no field, and nesting becomes JSON" {
    gives '{"k":{"a":"1.10","b":"true","d":"{\"x\":[1,\"é\"]}","e":"😀/"}}' \
        on '{"k": {"a": 1.10, "b": true, "c": null, "d": {"x": [1, "é"]}, "e": "\\ud83d\\ude00\\/"}}'
    gives '{"_db1:k":{"a":"1"}}' on '[{"_key":"k","_db":1,"a":"1"}]'
}

@test "YAML as people write it: anchors, merge keys, documents and _ttl" {
    cat >hand.yaml <<'END'
# two documents
a: {zip: 007, none: ~, list: [1, two, {x: null}], _field_ttl: {zip: 1m}}
---
b: &b
  text: |
    two
    lines
  blob: !!binary /w==
c: *b
d: {<<: [*b, {text: other, more: 1}], blob: mine}
END
    gives $'{"zip":"007","list":"[1,\\"two\\",{\\"x\\":null}]"}\n[60]' hashtool hand.yaml -e 'HGETALL a' HTTL a zip
    gives '{"text":"two\nlines\n","blob":"_base64:/w=="}' hashtool hand.yaml HGETALL c
    gives '["two\nlines\n","mine","1"]' hashtool hand.yaml HMGET d text blob more
}

@test "faulty text is refused with its line and cause" {
    while IFS='|' read -r message text; do
        refuses 4 "$message" on "$text"
    done <<'END'
input:2: |{"a":{"f":"v"},\n"b":{"f":"v",}}
input:1: |{"a":{"f":"v"}
input:1: |{"a":{"f":"\\ud800"}}
input:1: |{"a":{"f":tru}}
input:1: |{"a":{"f":"\\q"}}
input:1: |{"a":{"f":"v"}} x
--key|{"a":{"f":"v"},"b":7}
--key|[{"id":7}]
--key|id,name\n7,Grace\n
--key|a: {f: v}\nb: 7\n
'f' occurs twice|{"a":{"f":"1","f":"2"}}
'f' occurs twice|a:\n  f: 1\n  f: 2\n
occurs twice|{"a":{"f":"1","_ttl":1,"_ttl":2}}
base64|{"a":{"f":"_base64:!"}}
positive duration|{"a":{"f":"v","_ttl":"-5"}}
Unix milliseconds|{"a":{"f":"v","_expires_at_ms":"soon"}}
repeats a TTL|{"a":{"f":"v","_ttl":5,"_expires_at_ms":5}}
which is not a field of the hash|{"a":{"f":"v","_field_ttl":{"g":5}}}
not a map|{"a":{"f":"v","_field_ttl":5}}
either fields|{"a":{"f":"v","_string":"s"}}
must come together|{"a":{"_opaque":"list"}}
not valid base64|{"a":{"_opaque":"list","_payload":"!"}}
number of a database|{"_key":"a","_db":"x","f":"v"}
not server data|{"_server":{"f":"v"}}
input:3: |a:\n  f: v\n g: w\n
alias|a: {f: *none}\n
iconv|{"a":{"f":"\xe9"}}
iconv|a:\n  f: \xe9\n
iconv|_key,f\na,\xe9\n
input:2: a quote is not closed|_key,f\na,"v\n
input:2: text follows a closing quote|_key,f\na,"v"w\n
input:2: the row has 2 cells|_key,f,g\na,v\n
does not name|_key,f\na,v,w\n
the header has 'f' twice|_key,f,f\n
input:2: |HSET a f v\nHSET a f\n
END
}

@test "dumps that released versions wrote open whole" {
    for dump in "$TESTS_DIR"/data/released/*/dump.*; do
        gives '' hashtool --now 1 --diff "$DUMPS/redis-8.8-deadlines-60s.rdb" "$dump" -m 'ttl:*' -m 'str:*'
        gives '' hashtool --now 1 --diff "$SOURCE_DIR/tests/data/example/dump.rdb" "$dump" -m 'user:?' -m queue
        gives '"\u0000"' hashtool --now 1 "$dump" --db 3 -e 'HGET "\xff" _key'
    done
}

@test "like keys in different databases are no repeats" {
    for db in $(seq 0 15); do
        seq 0 99 | sed "s/.*/{\"_key\":\"&\",\"_db\":$db,\"f\":\"v\"}/"
    done >keys.jsonl
    hashtool keys.jsonl -t jsonl >copy.jsonl
    assert_equal "$(wc -l <copy.jsonl)" 1600
}

# Prints a YAML map that is long enough to be parsed in pieces. Every hundredth
# record also has the lines in EXTRA.
long_yaml() {
    awk -v extra="$1" 'BEGIN {
        print "---\nbase: &base\n  plan: free"
        for (i = 0; i < 9000; i++) {
            printf "user:%d:\n  <<: *base\n  text: |+\n    line %d\n\n  none:\n", i, i
            if (i % 100 == 99) printf "%s", extra
        }
    }'
}

@test "long YAML means the same whether or not it can be cut into pieces" {
    inside_string="  quoted: \"$(printf 'not-a-key:\\n%.0s' {1..200})\"\\n"
    for extra in '' "$inside_string" '  flow: {\nlooks-like-a-key:\n 1}\n' '---\n' '# comment:\n'; do
        long_yaml "$extra" >long.yaml
        sed 's/$/\r/' long.yaml >crlf.yaml
        # A directive rules out cutting.
        { echo '%TAG !x! tag:example.com,2000:' && cat long.yaml; } | hashtool --from yaml >whole.json
        gives 9001 hashtool whole.json DBSIZE
        hashtool long.yaml | cmp - whole.json
        piped crlf.yaml | cmp - whole.json
    done
}

@test "a fault or a comment late in long YAML is found, at its place" {
    long_yaml '' >long.yaml
    sed '40004s/.*/  a: b: c/' long.yaml >syntax.yaml
    refuses 4 'syntax.yaml:40004: invalid YAML' hashtool syntax.yaml DBSIZE
    sed '40004s/.*/  a: *nowhere/' long.yaml >alias.yaml
    refuses 4 'alias.yaml:40004: ' hashtool alias.yaml DBSIZE
    sed '40004s/.*/\xff/' long.yaml >bytes.yaml
    refuses 4 "byte offset $(head -n 40003 long.yaml | wc -c): the text is not UTF-8" hashtool bytes.yaml DBSIZE
    sed '40004s/$/ # why/' long.yaml >comment.yaml
    refuses 2 'its comments' hashtool comment.yaml -i DEL base
    sed -i '40004s/.*/  tag: "#why"/' long.yaml
    gives 1 hashtool long.yaml -i DEL base
}

@test "a container that other programs must unpack is named" {
    refuses 4 'in xz format; extract it first' on '\xfd7zXZ\0\0\4'
    tar -czf backup.tgz dump.rdb
    refuses 4 'in tar format' hashtool backup.tgz
}

@test "RESP from RDB files is refused before any of it is sent" {
    many_users 20000 | hashtool -o users.rdb
    hashtool users.rdb -m user:20000 -o last.rdb
    refuses 4 'occurs twice' hashtool users.rdb last.rdb -t resp
    for command in 'EXPIRE user:20000 5' 'HEXPIRE user:20000 5 name'; do
        hashtool users.rdb "$NOW" --target redis-8.8 -q -o timed.rdb -e "$command"
        refuses 4 'ended in the past' hashtool timed.rdb -t resp
    done
}
