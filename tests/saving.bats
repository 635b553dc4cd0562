#!/usr/bin/env bats
# -o and -i: nothing is lost by default.

load helpers

@test "the saved format is the extension's, else --to's, else the input's" {
    hashtool dump.rdb -t csv -o a.YAML
    hashtool dump.rdb -t csv -o b
    hashtool a.YAML -o c
    hashtool -n -o d
    gives $'user:1:\n_key,\nuser:1:\n{}' sed -Esn '1s/^(_key,).*/\1/;1p' <(grep -m1 ^user:1 a.YAML) b <(grep -m1 ^user:1 c) d
    gives 1 hashtool dump.rdb -t rdb -o e HSET h f v
    cmp -n 9 e dump.rdb
}

@test "-d and -o together write both" {
    hashtool dump.rdb -d -t csv -o new.rdb DEL visits >printed.csv
    gives '' hashtool --diff printed.csv new.rdb
    gives 8 hashtool new.rdb DBSIZE
    hashtool dump.rdb -o - | jq -e .visits
}

@test "a failed command saves nothing, unless -k" {
    cp dump.rdb before.rdb
    run -3 hashtool dump.rdb -i -e 'DEL visits' INCR user:1
    assert_output -p 'dump.rdb was not saved'
    cmp dump.rdb before.rdb
    run -3 hashtool dump.rdb -i -k -e 'DEL visits' INCR user:1
    gives 0 hashtool dump.rdb EXISTS visits
}

@test "-o with commands that only read is refused, but an empty script is not" {
    refuses 2 'use > FILE' hashtool dump.rdb -o answers.json HGETALL user:1
    refuses 2 'use > FILE' hashtool dump.rdb -o answers.json EACH '*' HGETALL {}
    assert [ ! -e answers.json ]
    hashtool dump.rdb -o same.rdb -f /dev/null
    gives 9 hashtool same.rdb DBSIZE
}

@test "-i keeps the format, its layout and its compression, whatever the name" {
    echo '[{"_key":"k","f":"1"}]' >list.json
    printf '_key;f\nk;1\n' >table.txt
    echo 'k: {f: 1}' | gzip >packed.json
    echo '{"a":{"f":"1"}} [{"_key":"b","f":"2"}]' >mixed.json
    hashtool -i mixed.json
    gives 2 hashtool mixed.json DBSIZE
    for file in list.json table.txt packed.json; do
        gives 2 hashtool -i $file HINCRBY k f 1
    done
    gives $'[{"_key":"k","f":"2"}]\n_key;f\nk;2\nk:\n  f: "2"' gzip -dcf list.json table.txt packed.json
}

@test "an input is not saved over with less than it held" {
    printf '# note\nk: {f: v}\n' >comments.yaml
    printf 'k: {f: "#1"} # note\n' >trailing.yaml
    printf 'Title\n_key,f\nk,v\n' >title.csv
    cp "$DUMPS/redis-6.2-preamble.aof" preamble
    resp HSET k f v >log.aof
    xxd -r -p <<<524544495330303036ff0000000000000000 >old.rdb
    cksum ./* >../before
    while IFS='|' read -r message file options; do
        for saving in -i "-o $file"; do
            # shellcheck disable=SC2086
            refuses 2 "$message" hashtool "$file" $saving $options
        done
    done <<'END'
the filter|dump.rdb|-m user:*
the damage|dump.rdb|--salvage
plain rows|users.csv|--key {.id}
comments|comments.yaml|
comments|trailing.yaml|
comments|title.csv|
comments|changes.redis|
append-only|preamble|
append-only|log.aof|
RDB version|old.rdb|
END
    refuses 2 'the filter' hashtool -H -o dump.rdb <./dump.rdb
    refuses 2 'regular file' hashtool -i .
    refuses 2 'also standard output' bash -c 'hashtool dump.rdb >>dump.rdb'
    cksum ./* | cmp - ../before
}

@test "a replaced file keeps its mode, and links are followed" {
    chmod 640 dump.rdb
    ln -s dump.rdb link.rdb
    ln -s later.rdb dangling.rdb
    hashtool link.rdb -iq DEL visits
    hashtool link.rdb -o dangling.rdb
    gives $'640 regular file\n777 symbolic link\n777 symbolic link' stat -c '%a %F' dump.rdb link.rdb dangling.rdb
    gives 8 hashtool later.rdb DBSIZE
}

@test "a replaced file keeps its owner" {
    [[ $(id -u) == 0 ]] || skip 'only root can give a file away'
    chown 12345:54321 dump.rdb
    hashtool dump.rdb -iq DEL visits
    gives 12345:54321 stat -c %u:%g dump.rdb
}

@test "a replaced file keeps its ACL, and takes none from its directory" {
    cp dump.rdb plain.rdb
    run python_check acl grant dump.rdb 12345
    [[ $status != 77 ]] || skip "the file system refuses an ACL: $output"
    assert_success
    python_check acl grant . 54321
    before=$(python_check acl show dump.rdb)
    assert [ -n "$before" ]
    hashtool dump.rdb -iq DEL visits
    gives "$before" python_check acl show dump.rdb
    hashtool dump.rdb -o plain.rdb
    gives '' python_check acl show plain.rdb
    gives 8 hashtool plain.rdb DBSIZE
}

@test "a new file is no more readable than the input or the umask" {
    umask 022
    chmod 600 dump.rdb
    chmod 666 fixtures.yaml
    hashtool dump.rdb -o private.json
    hashtool fixtures.yaml -o public.json
    gives $'600\n644' stat -c %a private.json public.json
}

@test "a FIFO is written directly" {
    mkfifo fifo
    hashtool dump.rdb -o fifo 3>&- &
    gives 9 hashtool fifo DBSIZE
    wait $!
    assert [ -p fifo ]
}

@test "an output that cannot be made is an error before any work" {
    refuses 5 'none/new.rdb: cannot write' hashtool dump.rdb -o none/new.rdb HSET h f v
}

@test "runs that edit one file at once lose no update" {
    many_users 20000 | hashtool -o shared.rdb
    seq 12 | xargs -P 12 -I{} hashtool shared.rdb -iq HINCRBY counter n 1
    gives '"12"' hashtool shared.rdb HGET counter n
}
