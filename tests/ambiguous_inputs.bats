#!/usr/bin/env bats
# Input that can be misread gives the right data, or an error with the cause.

load helpers

@test "a new header row sets new columns" {
    expected=$'{"a":{"name":"Ann","pw":"s3"},\n"b":{"pw":"s4","name":"Bob"}}'
    gives "$expected" on '_key,name,pw\na,Ann,s3\n_key,pw,name\nb,s4,Bob\n'
    says 'input:3: a new header row'
    gives "$expected" on '_key,name,pw\na,Ann,s3\npw,_key,name\ns4,b,Bob\n'
    gives $'{"a":{"f":"1"},\n"b":{"g":"2","h":"3"}}' on '_key,f\na,1\n\xef\xbb\xbf_key,g,h\nb,2,3\n'
    gives '"Bob"' on 'id,name\n1,Ann\nname,id\nBob,2\n' --key 'u:{.id}' HGET u:2 name
}

@test "data that resembles a header stays data" {
    gives '"5"' on 'word,count\nword,5\n' --key '{.word}' HGET word count
    gives '{"a":{"f":"_key"}}' on '_key,f\na,_key\n'
    on 'HSET f f _key' -o table.csv
    gives '{"f":{"f":"_key"}}' hashtool table.csv
}

@test "a carriage return ends a line" {
    gives $'{"a":{"f":"1"},\n"b":{"g":"2"}}' on '# note\rHSET a f 1\rHSET b g 2\r'
    gives $'1\n"1"' hashtool -n -f <(printf 'HSET a f 1\rHGET a f\r')
    refuses 4 'input:3:' on 'HSET a f 1\r\nHSET b f 1\rHSET "c\r'
    gives '"Ann"' on 'id, name\r1, Ann\r' --key '{.id}' HGET 1 name
}

@test "in a dump, # starts a comment only where it cannot be data" {
    refuses 4 'input:1: the command is valid both' on 'HSET keypad 0 zero # hash 1 one'
    gives '{"k":{"0":"zero"}}' on 'HSET k 0 zero # the first'
    gives '{"k":{"0":"zero"}}' on "HSET k 0 zero # it's"
    gives '{"k":{"sign":"#"}}' on 'HSET k sign #'
    gives '{"k":{"_string":"v"}}' on 'SET k v # any words'
    gives '1 1' script 'HSET k 0 zero # hash 1 one' 'HLEN k'
}

@test "YAML that would be misread is refused by name" {
    while IFS=';' read -r text cause; do
        printf '%b\n' "$text" >short.yaml
        refuses 4 "$cause" hashtool short.yaml
        { many_users 3000 | hashtool -t yaml && cat short.yaml && many_users 3000 | sed s/user:/u/ | hashtool -t yaml; } >long.yaml
        refuses 4 "$cause" hashtool long.yaml -o new.rdb
    done <<'END'
tags: !!omap [a: 1];!! tags
k:\n  f: &base:v1 hello;an anchor's name
k: {é: 1, ?q: 1};starts with ? must be quoted
k: {a:1};has no value
k:\n  f: !important;custom tag
END
    gives '{"k":{"?q":"why?","a":"1"}}' on 'k:\n  ?q: why?\n  ? a\n  : !!int 1\n'
}

@test "a parse error gives the position, and no value" {
    while IFS=';' read -r format text; do
        refuses 4 'standard input:' on "$text" --from "$format"
        refute_regex "${stderr?}" SECRET
    done <<'END'
json;{"u":{"password":SECRET}}
json;{"u":{"password":"_base64:SECRET!"}}
json;{"u":{"f":"v","_ttl":"SECRET"}}
jsonl;{"_key":"u","_db":"SECRET"}
csv;_key,f\na,1,SECRET
resp;*2\r\nSECRET\r\n
yaml;u:\n  f: "SECRET
END
    refuses 4 'input:1: byte offset 17' on '{"u":{"password":SECRET}}'
}
