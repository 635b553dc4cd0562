#!/usr/bin/env bats
# Lists, sets, sorted sets and streams in dumps and reports.

load helpers

COMMANDS='RPUSH l a b\nSADD s x\nZADD z 12.5 ada inf lin\nXADD e 1-0 user 7\n'

@test "replies on collections are Redis 8.8's, byte for byte" {
    [[ $(uname -m) == x86_64 ]] || skip 'long double is not as in the recording'
    python_check transcript replay 2 "$TESTS_DIR/data/transcripts/collections2.gz"
    python_check transcript replay 3 "$TESTS_DIR/data/transcripts/collections3.gz"
}

@test "text dumps show the elements" {
    gives '{"_key":"l","_list":["a","b"]}
{"_key":"s","_set":["x"]}
{"_key":"z","_zset":{"ada":"12.5","lin":"inf"}}
{"_key":"e","_stream":{"entries":[{"id":"1-0","fields":["user","7"]}],"last_id":"1-0","groups":[]}}' on "$COMMANDS" -t jsonl
    gives $'_key,_opaque,_payload\nl,list,"[""a"",""b""]"' on "$COMMANDS" -t csv -m l
    gives $'DEL l\nRPUSH l a b' on "$COMMANDS" -t commands -m l
}

@test "fixtures may have numbers and YAML sets" {
    gives '{"t":{"_set":["a","b"]},
"z":{"_zset":{"m":"1.5"}},
"l":{"_list":["1","true"]}}' on 't: !!set {a, b}\nz: {_zset: {m: 1.5}}\nl: {_list: [1, true]}\n'
}

@test "an invalid collection is refused with its position" {
    while IFS='|' read -r cause value; do
        refuses 4 "$cause" on "{\"k\":$value}" -o new.rdb
        says 'input:1'
    done <<'END'
twice|{"_set":["a","a"]}
score|{"_zset":{"a":"nan"}}
ID|{"_stream":{"entries":[{"id":"2-0","fields":["f","v"]},{"id":"1-0","fields":["f","v"]}]}}
either fields|{"_list":["a"],"f":"v"}
END
}

@test "collections and hashes with a field _list, as released versions wrote them, open whole" {
    for dump in "$TESTS_DIR"/data/released/*/collections.*; do
        gives '' hashtool --now 1000 --diff "$DUMPS/redis-8.8-mixed.rdb" "$dump" \
            -m list:small -m 'set:*' -m zset:small -m 'stream*'
        gives '{"_list":"[1,2]"}' hashtool --now 1000 "$dump" HGETALL only
        gives '["a","[\"x\"]","{}","s"]' hashtool --now 1000 "$dump" HMGET looks _list _set _zset _stream
    done
}

@test "a patch adds and removes members" {
    on 'SADD s a b c\nZADD z 1 a 2 b 3 c\n' -o old.rdb
    on 'SADD s c b d\nZADD z 1 a 5 b\n' -o new.yaml
    run -1 hashtool --diff old.rdb new.yaml
    assert_equal "$(sort <<<"$output")" $'SADD s d\nSREM s a\nZADD z 5 b\nZREM z c'
}

@test "--stats ranks the biggest keys of each type" {
    on "${COMMANDS}RPUSH long 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20\n" --stats >report.json
    gives '["long",20]' jq -c '.biggest_by_type.list[0] | [.key, .elements]' report.json
    gives '[0,0,2,0,1,1,0,1]' jq -c '.biggest_by_type | to_entries | sort_by(.key) | map(.value | length)' report.json
}

@test "approximate trimming removes whole nodes only" {
    seq 350 | sed 's/.*/XADD s & f v/' >stream.redis
    gives $'200\n150' hashtool stream.redis -e 'XTRIM s MAXLEN ~ 120' XLEN s
}

@test "huge collections convert in bounded memory" {
    seq 400000 | sed 's/.*/RPUSH l element:&\nSADD s member:&\nZADD z & member:&\nXADD x & field value:&/' |
        hashtool -o huge.rdb
    for name in copy.json copy.resp; do
        capped 40 hashtool --threads 2 huge.rdb -o $name
        gives '' hashtool --diff huge.rdb $name
    done
    capped 40 hashtool --threads 2 huge.rdb --target redis-6.2 -o old.rdb
    gives '' hashtool --diff huge.rdb old.rdb
}

@test "commands on big collections take logarithmic time" {
    seq 200000 | sed 's/.*/LPUSH l &\nZADD z -& m&\nSADD s m&/' >fill.redis
    seq 200000 | sed 's/.*/LINDEX l 777\nRPOP l\nZRANK z m&\nZREM z m&\nSREM s m&/' >drain.redis
    gives '{}' capped_cpu 8 hashtool fill.redis -f drain.redis -d
}
