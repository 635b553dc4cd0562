#!/usr/bin/env bats
# Command files and tables as people and other programs save them.

load helpers

@test "commands that store no data are skipped, with a notice that shows no password" {
    printf '%s\n' 'FT.CREATE idx ON HASH PREFIX 1 f: SCHEMA t TEXT' 'AUTH hunter2' 'CONFIG SET maxmemory 1gb' \
        'HSET f:1 t Up' 'JSON.GET none' SAVE >films
    gives '{"f:1":{"t":"Up"}}' hashtool films
    says "skipped 5 commands" "'FT.CREATE', 'AUTH'"
    refute grep -q hunter2 <<<"${stderr?}"
}

@test "-k goes on past a bad line, in a script and in a dump" {
    printf 'HSET f:1 t Up\nHSET f:2 t Heat "\nHSET f:3 t Jaws\nHSET f:4\n' >films
    expected=$'{"f:1":{"t":"Up"},\n"f:3":{"t":"Jaws"}}'
    run -3 --separate-stderr hashtool -n -k -d -f films
    assert_output "$expected"
    says films:2 films:4
    run -4 --separate-stderr hashtool -k films
    assert_output "$expected"
    says films:2 films:4
    refuses 4 films:2 hashtool films
}

@test "tables from pandas, R and spreadsheets give the clean file's result" {
    while read -r table; do
        gives '{"b:7":{"id":"7","name":"Pale"}}' on "$table" --key 'b:{.id}'
    done <<'END'
,id,name\n0,7,Pale\n
"","id","name"\n"1",7,"Pale"\n
id|name\n7|Pale\n
"id","name","note"\n"7","Pale",""\n
END
    while read -r table; do
        gives '{"a":{"f":"1"}}' on "$table"
    done <<'END'
"_key","f","g","_expires_at_ms"\n"a","1","",""\n
_key ,f \na,1\n
_key|f\na|1\n
,_key,f\n0,a,1\n
END
    refuses 4 'does not name' on ',id\nlost,7\n' --key 'b:{.id}'
}

@test "separators in field names do not change the separator of a dump" {
    for format in csv tsv; do
        hashtool -n -q -o "odd.$format" HSET k ';;_key;;' 1 'a|_key|b|c' 2
        gives '{"k":{";;_key;;":"1","a|_key|b|c":"2"}}' hashtool "odd.$format"
    done
}

@test "a saved HGETALL is one hash" {
    for reply in '{"name":"Ada"}' '1) "name"\n2) "Ada"\n' '1# "name" => "Ada"\n' 'name: Ada\n'; do
        gives '{"u:1":{"name":"Ada"}}' on "$reply" --key u:1
    done
    refuses 2 'every row one key' on '{"a":"1"}\n{"a":"2"}\n' --key u:1
}

@test "gzip may be padded, and pasted text is refused with its cause" {
    { gzip <dump.rdb && head -c 5000 /dev/zero; } >padded.gz
    gives 9 hashtool padded.gz DBSIZE
    refuses 4 'line 2 is indented with a tab' on 'k:\n\tf: v\n'
    refuses 4 'line 2 is indented with a no-break space' on 'k:\n\xc2\xa0\xc2\xa0f: v\n'
    # shellcheck disable=SC2016
    refuses 4 'Markdown code fence' on '```json\n{"k":{"f":"v"}}\n```\n'
}
