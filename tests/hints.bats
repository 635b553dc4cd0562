#!/usr/bin/env bats
# The remedy that a message names does work.

load helpers

# Reads groups of four lines: a command, the hint in its message, the command
# that follows the hint, and the last line that this one prints.
follow_hints() {
    local command hint remedy expected
    while read -r command && read -r hint && read -r remedy && read -r expected; do
        run --separate-stderr eval "$command" </dev/null
        says "$hint"
        run -0 --separate-stderr eval "$remedy" </dev/null
        assert_equal "${lines[-1]}" "$expected"
    done
}

@test "hints about the command line work" {
    follow_hints <<'END'
hashtool dump.rdb 'HGET user:1 age'
use -e
hashtool dump.rdb -e 'HGET user:1 age'
"28"
hashtool dump.rdb -n 0 DBSIZE
use --db 0
hashtool dump.rdb --db 0 DBSIZE
9
cp dump.rdb keys; hashtool keys DBSIZE -
write ./keys
hashtool ./keys DBSIZE
9
hashtool dump.rdb ECHO -r
put -- before the command
hashtool dump.rdb -- ECHO -r
"-r"
hashtool -f -
use -n
hashtool -n -f - <<<DBSIZE
0
hashtool dump.rdb -i -t yaml
use -o
hashtool dump.rdb -o a.yaml && hashtool a.yaml DBSIZE
9
hashtool dump.rdb -r -m visits
add KEYS '*'
hashtool dump.rdb -r -m visits KEYS '*'
visits
hashtool dump.rdb --sort-keys KEYS '*'
use QUERY with SORTBY
hashtool dump.rdb -r QUERY '*' RETURN _key SORTBY _key
visits
hashtool dump.rdb -m visits -t commands INCR visits
add -d
hashtool dump.rdb -m visits -t commands -d INCR visits
SET visits 18
hashtool dump.rdb --now 1767225600000 DBSIZE
add ms
hashtool dump.rdb --now 1767225600000ms DBSIZE
9
hashtool dump.rdb -o b.rdb -e 'INCR user:1' INCR visits
-k continues
hashtool dump.rdb -k -o b.rdb -e 'INCR user:1' INCR visits; hashtool b.rdb GET visits
"18"
hashtool dump.rdb -o c.rdb EACH 'usr:*' DEL {}
--ignore-unmatched
hashtool dump.rdb --ignore-unmatched -o c.rdb EACH 'usr:*' DEL {} && hashtool c.rdb DBSIZE
9
hashtool dump.rdb -i -x 'user:*'
use EACH with DEL
cp dump.rdb d.rdb; hashtool d.rdb -i EACH 'user:*' DEL {} && hashtool d.rdb DBSIZE
6
hashtool dump.rdb -o a.xz
write .gz or .zst
hashtool dump.rdb -o a.zst && hashtool a.zst DBSIZE
9
on 'SELECT 2\nSET a 1\n' GET a
choose one with --db
on 'SELECT 2\nSET a 1\n' --db 2 GET a
"1"
hashtool -n -e MULTI SET a 1
add EXEC
hashtool -n -e MULTI -e 'SET a 1' EXEC
["OK"]
END
}

@test "hints about the input work" {
    follow_hints <<'END'
hashtool users.csv DBSIZE
--key 'user:{.id}'
hashtool users.csv --key 'user:{.id}' DBSIZE
2
on '_key,f\na,caf\xe9\n' HGET a f
iconv -f WINDOWS-1252 -t UTF-8
printf '_key,f\na,caf\xe9\n' | iconv -f WINDOWS-1252 -t UTF-8 | hashtool HGET a f
"café"
on '_key,f,g\na,1,\na,,2\n' HLEN a
--merge fields
on '_key,f,g\na,1,\na,,2\n' --merge fields HLEN a
2
on '{"_key":"a","f":"1"}\n{"_key":"a","_string":"x"}\n' --merge fields TYPE a
--merge first or last
on '{"_key":"a","f":"1"}\n{"_key":"a","_string":"x"}\n' --merge last TYPE a
"string"
head -c -4 dump.rdb >cut.rdb; hashtool cut.rdb DBSIZE
--salvage
hashtool cut.rdb --salvage DBSIZE || (($? == 4))
9
: >empty; hashtool --diff empty dump.rdb -m visits
name its format with --from
hashtool dump.rdb -o a.jsonl && { hashtool --diff --from jsonl empty a.jsonl -m visits || (($? == 1)); }
SET visits 17
echo 'DEL visits' >edit.redis; hashtool dump.rdb edit.redis DBSIZE
use -f
hashtool dump.rdb -f edit.redis DBSIZE
8
on 'HSET a f v # x\n' HLEN a
quote the #
on 'HSET a f v "#" x\n' HLEN a
2
on 'a:\n  f: #fff\n' HGET a f
quote text that starts with #
on 'a: #one\n  f: "#fff"\n  g: # none\n' HGETALL a
{"f":"#fff"}
on 'a: {f: v, _ttl: 1h}\nb: {f: v, _expires_at_ms: 9000, _clock_ms: 1000}\n' DBSIZE
--now 1000ms
on 'a: {f: v, _ttl: 1h}\nb: {f: v, _expires_at_ms: 9000, _clock_ms: 1000}\n' --now 1000ms DBSIZE
2
mkdir aof; resp set a 1 >aof/a.1.incr.aof; echo 'file a.1.incr.aof seq 1 type i' >aof/a.manifest; hashtool aof/*.aof
name its directory
hashtool aof --history --grep '^SET a' -t csv
1,,0,SET a 1
on 'a:\n  f: !x\n' HGET a f
quote text that starts with !
on 'a:\n  f: "!x"\n' HGET a f
"!x"
on '{"a":{"_list":[null]}}' LLEN a
write "" for empty text
on '{"a":{"_list":[""]}}' LLEN a
1
cat dump.rdb dump.rdb >twice.rdb; hashtool twice.rdb DBSIZE
give each as a file of its own
hashtool dump.rdb dump.rdb --merge last DBSIZE
9
hashtool dump.rdb | zstd -q --long=30 >long.zst; hashtool long.zst DBSIZE
zstd -dc --long=31
zstd -dc --long=31 long.zst | hashtool DBSIZE
9
resp SET a 1 >m.aof; resp JSON.SET j . 1 >>m.aof; hashtool m.aof
--lossy or -x
hashtool m.aof --lossy && hashtool m.aof -x j
{"a":{"_string":"1"}}
END
}

@test "hints about the output work" {
    follow_hints <<'END'
hashtool dump.rdb --target redis-6.2 -o a.rdb
use --target redis-7.4
hashtool dump.rdb --target redis-7.4 -o a.rdb && hashtool a.rdb HTTL session:u1 code
[60]
hashtool dump.rdb --target valkey-8.0 -o a.rdb
--lossy
hashtool dump.rdb --target valkey-8.0 --lossy -o a.rdb && hashtool a.rdb HTTL session:u1 code
[-1]
hashtool dump.rdb -t resp
use --now system
hashtool dump.rdb --now system -t resp | hashtool EXISTS session:u1
0
hashtool dump.rdb -t resp
-d -e 'CLOCK SHIFT system'
hashtool dump.rdb -t resp -d -e 'CLOCK SHIFT system' | hashtool EXISTS session:u1
1
hashtool dump.rdb -o a.rdb EXPIRE visits 600
use -e 'CLOCK SHIFT system'
hashtool dump.rdb -o a.rdb -e 'CLOCK SHIFT system' EXPIRE visits 600 && hashtool a.rdb --now system GET visits
"17"
hashtool dump.rdb -o a.rdb EXPIRE visits 600
--now +0s
hashtool dump.rdb -o a.rdb --now +0s EXPIRE visits 600 && hashtool a.rdb TTL visits
600
on 'XADD s IDMP p i * f v\nXTRIM s MAXLEN 0\nXSETID s 1\nXADD s 2 f v\n' -o s.rdb; hashtool s.rdb -o s.resp
write RDB
hashtool s.rdb -o copy.rdb && hashtool copy.rdb XLEN s
1
on 'SET a 1\nSELECT 1\nSET b 1\n' --slots 0-16383 -t commands
choose a database with --db
on 'SET a 1\nSELECT 1\nSET b 1\n' --slots 0-16383 -t commands --db 0
SET a 1
END
}

@test "hints about expressions work" {
    follow_hints <<'END'
hashtool dump.rdb --where 'name>K' DBSIZE
quote the text
hashtool dump.rdb --where 'name>"K"' DBSIZE
1
hashtool dump.rdb --where 'age>18 and city=Oslo' DBSIZE
AND or OR in upper case
hashtool dump.rdb --where 'age>18 AND city=Oslo' DBSIZE
1
hashtool dump.rdb --where 'city=Oslo,age>18' DBSIZE
expected AND or OR
hashtool dump.rdb --where 'city=Oslo AND age>18' DBSIZE
1
hashtool dump.rdb --where '_ttl=none' DBSIZE
!_ttl selects
hashtool dump.rdb --where '!_ttl' DBSIZE
8
on 'HSET k a|b 1\n' --where 'a|b=1' DBSIZE
write \| for a |
on 'HSET k a|b 1\n' --where 'a\|b=1' DBSIZE
1
hashtool dump.rdb EACH user:1 ECHO '{.'
write {(} for a plain {
hashtool dump.rdb -r EACH user:1 ECHO '{(}.'
{.
hashtool dump.rdb EACH user:1 ECHO '{.name|hmac}'
set HASHTOOL_SECRET
HASHTOOL_SECRET=s hashtool dump.rdb -r EACH user:1 ECHO '{.name|hmac|len}'
16
hashtool dump.rdb REPLACE 'user:*' FIELD name .+ '{.email}'
add |default(text)
hashtool dump.rdb REPLACE 'user:*' FIELD name .+ '{.email|default(none)}'
3
on 'SET a "\\xffsecret"\nSET b secret\n' REPLACE '*' secret x
drop the key with -x
on 'SET a "\\xffsecret"\nSET b secret\n' -x a REPLACE '*' secret x
1
hashtool dump.rdb QUERY user:1 RETURN age,age
rename one with AS
hashtool dump.rdb QUERY user:1 RETURN 'age,age AS b'
[{"age":"28","b":"28"}]
hashtool dump.rdb QUERY user:1 RETURN '*'
omit RETURN
hashtool dump.rdb QUERY cart:1
[{"_key":"cart:1","apples":"3","total":"10.50"}]
hashtool "$DUMPS/redis-8.8-mixed.rdb" --grep no-such-text DBSIZE
--where '_type!=module'
hashtool "$DUMPS/redis-8.8-mixed.rdb" --where '_type!=module' --where '_type!=array' --grep no-such-text DBSIZE
0
END
}
