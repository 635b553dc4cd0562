#!/usr/bin/env bats
# Tables and plain rows, saved in the ways that people save them.

load helpers

USERS='{"user:7":{"id":"7","name":"Grace","city":"Lima"},
"user:8":{"id":"8","name":"Alan","city":"São Paulo"}}'

import() {
    hashtool --key 'user:{.id}' "$@"
}

@test "--key makes hashes of rows in CSV, TSV, JSON, JSONL and YAML" {
    gives "$USERS" import users.csv
    for rows in "$TESTS_DIR"/data/rows/*; do
        gives '"Alan"' import HGET user:8 name <"$rows"
    done
    gives '{"user:7":{"id":"7","_base64:X3R0bA==":"x"}}' on '{"id":7,"_ttl":"x"}\n' --key 'user:{.id}'
    gives '["user:7","user:8"]' import users.csv --db 3 KEYS '*'
}

@test "a table gives the same result however it was saved" {
    for edit in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 's/,/;/g' 's/,/\t/g' 'G' '1G;2s/^/,,\n/' 's/$/,/' \
        '1s/,/, /g' 's/,/, /g' '1h;2G' '1s/^/sep=,\n/'; do
        sed "$edit" users.csv >saved
        gives "$USERS" import saved
    done
    tr '\n' '\r' <users.csv >saved
    gives "$USERS" import saved
    sed '1s/^/Users, as of May\n\n/' users.csv >saved
    gives "$USERS" import saved
    says 'saved:3: skipped 1 row above the header'
    sed '1s/.*/\U&/' users.csv >saved
    gives '"Grace"' import saved HGET user:7 NAME
}

@test "a text dump gives the same result with a byte order mark, CRLF or empty lines" {
    hashtool dump.rdb -o clean.json
    for format in json jsonl yaml csv tsv commands; do
        hashtool dump.rdb --now +0s -t $format | sed -e '1s/^/\xef\xbb\xbf/' -e 's/$/\r\n\r/' >saved
        gives '' hashtool --diff saved clean.json
    done
    hashtool dump.rdb -t csv | sed -E '1s/_key/_KEY/; s/,(1767[0-9]+)/,\1.0/g' >saved
    gives '' hashtool --diff saved clean.json
}

@test "another encoding is refused with a hint at iconv" {
    for encoding in UTF-16 UTF-16LE UTF-16BE WINDOWS-1252; do
        iconv -f UTF-8 -t $encoding users.csv >saved
        refuses 4 iconv import saved
    done
}

@test "a row without the key's column is refused with its line" {
    refuses 4 "input:3: the row has no 'id'" on 'id,name\n1,a\n,b\n' --key 'u:{.id}'
    refuses 4 "no header row has 'id'" on 'number,name\n1,a\n' --key 'u:{.id}'
}

@test 'an empty cell is no field, and "" is an empty value' {
    gives '{"k":{"b":""}}' on '_key,a,b\nk,,""\n'
}

@test "csv guards formulas and takes the guard off again; tsv adds nothing" {
    echo 'HSET k a =1+1 b @x c -5 d "+47 555 0100" e -cmd f "'\''=x"' >formulas
    gives $'_key,a,b,c,d,e,f\n'"k,'=1+1,'@x,-5,+47 555 0100,'-cmd,''=x" hashtool formulas -t csv
    gives $'_key\ta\tb\tc\td\te\tf\nk\t=1+1\t@x\t-5\t+47 555 0100\t-cmd\t\'=x' hashtool formulas -t tsv
    gives "'=1+1" hashtool formulas -t csv HGET k a
    hashtool formulas -t csv | hashtool --diff formulas -
}

@test "no record is mistaken for a header, nor one format for another" {
    for line in 'HSET _KEY a a' 'HSET k "_ttl " 1 " _KEY" 2' 'HSET REDIS0011 f v' 'HSET "SET x" f v' \
        'HSET _key,a f v' 'HSET k "a: {" 1' $'HSET a f v\nHSET b , _key'; do
        echo "$line" >made.redis
        for format in csv tsv yaml commands; do
            hashtool made.redis -t $format | hashtool --diff made.redis -
        done
    done
}
