#!/usr/bin/env bats
# The grammar of WHERE and --where.

load helpers

write_people() {
    cat >people.jsonl <<'END'
{"_key":"a","points":"900","vip":"1","city":"São Paulo","limit":"100","joined":"2025-03-01"}
{"_key":"b","points":"600","vip":"0","city":"Oslo","limit":"700","joined":"1700000000","_ttl":1800}
{"_key":"c","points":"90","vip":"1","city":"R AND D","_type":"mine","_ttl":7200}
{"_key":"s","_string":"12"}
END
}

@test "a filter and WHERE select the keys that a condition describes" {
    write_people
    while IFS=';' read -r condition expected; do
        gives "$expected" bash -c 'hashtool "$@" | paste -sd " "' _ "$NOW" people.jsonl -r --where "$condition" KEYS '*'
        gives "$expected" bash -c 'hashtool "$@" | paste -sd " "' _ "$NOW" people.jsonl -r EACH '*' WHERE "$condition" ECHO {}
    done <<'END'
points>500 AND vip=1;a
points>800 OR vip=1 AND points<100;a c
(points>800 OR vip=1) AND points<100;c
NOT (vip=1 OR points<100);b
!limit;c
(points>1);a b c
city="Oslo";b
city='R AND D';c
city=São Paulo AND vip=1;a
points>{.limit};a
_ttl<1h;b
_ttl>=1h30m;c
joined>=2024-01-01;a
city>"P";a c
_type=string AND _value>11;s
\_type=mine;c
_key~[ab] AND _db=0 AND _len=5;a b
END
}

@test "under FIELD, a condition tests each field" {
    gives '{"h":{"b":"b"}}' on 'HSET h a 1 b 9 c 9' EACH h FIELD '*' WHERE '_value>5 AND _field!=c' ECHO '{field}'
}

@test "a condition that cannot mean what it looks like is refused with its column" {
    mkfifo never
    while IFS=';' read -r condition column cause; do
        refuses 2 "column $column" timeout 10 hashtool never --where "$condition"
        says "$cause"
    done <<'END'
balance>1,000;9;quote the text
a=1 and b=2;5;upper case
a=1 && b=2;5;upper case
a=1 || b=2;5;upper case
a=1 b=2;5;expected AND or OR
(a=1;5;expected AND, OR or )
a=1);4;unmatched )
a="x;3;not closed
a=1 AND;8;expected a field name
_type=hsah;7;expected hash
END
    refuses 2 'limit of 256' hashtool never --where "$(printf '(%.0s' {1..300})a"
    refuses 2 'column' hashtool never EACH '*' ECHO '{sha1(.email)}'
}
