#!/usr/bin/env bats
# Other tools' exports, and the RDB files of other servers.

load helpers

# Prints the dump as commands on one line.
convert() {
    hashtool "$NOW" -t commands "${@:2}" <<<"$1" | paste -sd ';'
}

@test "each tool's hash is detected, with its database and TTL" {
    expected='HSET u:1 t x;PEXPIREAT u:1 1700000060000'
    while read -r name export; do
        gives "$expected" convert "$export"
        gives "$expected" convert "$export" --from "$name"
    done <<'END'
redis-dump {"db":0,"key":"u:1","ttl":60,"type":"hash","value":{"t":"x"},"size":2}
node-redis-dump {"u:1":{"type":"hash","value":{"t":"x"},"ttl":60}}
redis-dump-load {"u:1":{"type":"hash","value":{"t":"x"},"ttl":5,"expireat":1700000060.0}}
riot [{"key":"u:1","type":"HASH","ttl":1700000060000,"value":{"t":"x"}}]
redis-rdb-cli {"key":"u:1","value":{"t":"x"},"db":0,"type":"hash","expiry":1700000060000}
hdt3213-rdb [{"db":0,"key":"u:1","expiration":"2023-11-14T22:14:20Z","type":"hash","hash":{"t":"x"}}]
END
    gives 'SELECT 3;SET s v;SELECT 0' convert '{"db":3,"key":"s","ttl":-1,"type":"string","value":"v","size":1}'
}

@test "field TTLs, reserved names and collections are read as each tool writes them" {
    while IFS='|' read -r expected export; do
        gives "$expected" convert "$export"
    done <<'END'
HSET h a 1 b 2;HPEXPIREAT h 1700000060000 FIELDS 1 a|{"key":"h","value":{"a":{"value":"1","ttl":1700000060000},"b":{"value":"2","ttl":0}},"db":0,"type":"hash"}
HSET h a 1 b 2;HPEXPIREAT h 1700000060000 FIELDS 1 a|[{"db":0,"key":"h","type":"hash","hash":{"a":"1","b":"2"},"expire":{"a":1700000060000,"b":0}}]
HSET h _ttl _base64:QQ==|{"h":{"type":"hash","value":{"_ttl":"_base64:QQ=="}}}
DEL z;ZADD z 1.5 7|{"z":{"type":"zset","value":[[1.5,"7"]]}}
DEL z;ZADD z 1.5 7|{"db":0,"key":"z","ttl":-1,"type":"zset","value":[["7",1.5]],"size":4}
DEL z;ZADD z 1.5 7|{"key":"z","type":"zset","ttl":-1,"value":[{"value":"7","score":1.5}]}
DEL z;ZADD z 1.5 7|{"key":"z","value":{"7":1.5},"db":0,"type":"sortedset"}
DEL z;ZADD z 1.5 7|[{"db":0,"key":"z","type":"zset","entries":[{"member":"7","score":1.5}]}]
DEL l;RPUSH l a a;DEL s;SADD s a|[{"db":0,"key":"l","type":"list","values":["a","a"]},{"db":0,"key":"s","type":"set","members":["a"]}]
DEL x;XADD x 5-1 f v|{"key":"x","type":"stream","ttl":-1,"value":[{"stream":"x","id":"5-1","body":{"f":"v"}}]}
END
    refuses 4 "type 'stream' from redis-rdb-cli" convert '{"key":"x","value":"?","db":0,"type":"stream"}' --from redis-rdb-cli
}

@test "an export without types is read with a notice, and bytes as its tool escapes them" {
    gives 'HSET u:1 t x;SET s v;SELECT 1;DEL l;RPUSH l a;SELECT 0' convert '[{"u:1":{"t":"x"},"s":"v"},{"l":["a"]}]'
    says 'no types'
    export='[{"h":{"t":"\u00c3\u00a9"}}]'
    refuses 4 '--from librdb or --from rdbtools' convert "$export"
    gives '"é"' hashtool --from librdb HGET h t <<<"$export"
    gives '"Ã©"' hashtool --from rdbtools HGET h t <<<"$export"
}

@test "Another Redis Desktop Manager's payloads are read" {
    printf '%s,%s,%s\r\n' 753a31 "$(hashtool dump.rdb -r DUMP cart:1 | head -c -1 | xxd -p -c 999)" 5000 >export.csv
    gives $'"3"\n5' hashtool export.csv -e 'HGET u:1 apples' TTL u:1
    refuses 2 'the tool that exported it' hashtool export.csv -i DEL u:1
}

@test "where two readings differ, the choices are named" {
    refuses 4 '--from riot or --from redis-dump' convert '{"key":"s","type":"string","ttl":60,"value":"v"}'
    refuses 4 '--from node-redis-dump or --from redis-dump-load' convert '{"z":{"type":"zset","value":[["1","2"]]}}'
    strings='{"a":{"type":"string","value":"1"},"b":{"type":"string","value":"2"}}'
    refuses 4 '--from json or --from node-redis-dump' convert "$strings"
    gives 'SET a 1;SET b 2' convert "$strings" --from node-redis-dump
    refuses 4 --key convert '[{"id":"1","address":{"city":"Oslo"}},{"id":"2"}]'
}

@test "hashtool's own dump of hashes that resemble an export stays its own" {
    printf 'HSET %s type hash value {} ttl 60 key k\n' a b >own.redis
    echo 'HSET c type string value v' >>own.redis
    for format in json jsonl; do
        for key in '*' c; do
            hashtool own.redis -m "$key" -t $format | hashtool --diff -m "$key" own.redis -
        done
    done
}

# usage: rdb_of BODY ARG...
rdb_of() {
    on "REDIS0009\\xfa\\x05ctime\\x0a1700000000\\xfe\\x00$1\\xff\\0\\0\\0\\0\\0\\0\\0\\0" "${@:2}"
}

@test "what only resembles an export is refused, and no TTL is lost" {
    refuses 4 --key convert '[{"id":"7","address":{"city":"Oslo"}}]'
    refuses 4 "riot writes no 'expiry'" convert '{"key":"k","type":"string","value":"v","expiry":1}' --from riot
    refuses 4 'extra text' convert '{"key":"k","type":"list","value":"[\"a\"], b"}' --from riot
    refuses 4 'expected item 3' on '1) "a"\n2) "b"\n4) "d"\n5) "e"\n' --key k
    gives '"list"' hashtool TYPE a <<<"{\"a\":{\"value\":[$(seq -s, -f '"%g"' 20000)],\"type\":\"list\"}}"
    payload=$(hashtool dump.rdb -r DUMP visits | head -c -1 | xxd -p -c 999)
    gives $'1\n-2' on "61,$payload,0\n62,$payload,-2\n" "$NOW" -e 'PTTL a' PTTL b
}

@test "KeyDB's field TTLs are kept, from RDB and from its log" {
    ttl='\xfa\x13keydb-subexpire-key\x04code\xfa\x14keydb-subexpire-when\x0d1700000060000'
    gives '[60,-1]' rdb_of '\x04\x03otp\x02\x04code\x044711\x01b\x01x'"$ttl" HTTL otp code b
    refuses 4 'member TTLs' rdb_of '\x02\x01s\x01\x04code'"$ttl"
    gives '[60]' on 'HSET h a 1\nKEYDB.HRENAME h a b\nPEXPIREMEMBERAT h b 1700000060000\n' "$NOW" HTTL h b
}

@test "Dragonfly's hashes are read, and its other types refused by name" {
    gives '[-1,60]' rdb_of '\xdc\x01\0\0\0\x1f\x01h\x02\x01a\x01x\xc0\xff\x01b\x01y\x0824790460' HTTL h a b
    rdb_of '\x1f\x01h\x01\x01a\x01x\xc0\xff' -o copy.rdb
    gives '{"h":{"a":"x"}}' hashtool copy.rdb
    refuses 4 'Dragonfly JSON' rdb_of '\x1e\x01j\x02{}'
    rdb_of '\x12\x01l\x01\x02\x0a\x0a\0\0\0\x01\0\x81a\x02\xff' -o list.rdb
    gives '["a"]' hashtool list.rdb LRANGE l 0 -1
}

@test "Redis Enterprise's hints are skipped" {
    gives '"v"' rdb_of '\x79\x40\x99\x6b\x05\0\x01k\x01v' GET k
}

@test "--merge resolves a field that a hash holds twice" {
    twice='\x04\x01h\x03\x01a\x011\x01b\x012\x01a\x019'
    refuses 4 '--merge first' rdb_of "$twice"
    gives '{"h":{"a":"1","b":"2"}}' rdb_of "$twice" --merge first
    rdb_of "$twice" --merge last -o fixed.rdb
    gives '{"h":{"a":"9","b":"2"}}' hashtool fixed.rdb
}
