#!/usr/bin/env bats
# What a run may overwrite, who may read it, and what it reports as dropped.

load helpers

@test "an output that names a descriptor is written through it" {
    echo keep >log
    hashtool dump.rdb -m visits -t jsonl -o /dev/stdout >>log
    hashtool dump.rdb -m visits -t jsonl -o /dev/fd/7 7>>log
    gives $'keep\n{"_key":"visits","_string":"17"}\n{"_key":"visits","_string":"17"}' cat log
    cp dump.rdb old.rdb
    # shellcheck disable=SC2094
    refuses 2 'also an input' bash -c 'hashtool dump.rdb -o /dev/fd/7 7>>dump.rdb'
    cmp dump.rdb old.rdb
}

# usage: edit_during CHANGE
# Runs the shell command CHANGE after hashtool -i has read the dump.
edit_during() {
    local status=0
    rm -f commands replies
    mkfifo commands replies
    hashtool data.jsonl -i -f - <commands >replies &
    exec 8>commands 9<replies
    echo 'HSET a f 2' >&8
    read -r _ <&9
    bash -c "$1"
    cp data.jsonl expected
    exec 8>&-
    wait $! || status=$?
    return $status
}

@test "-i leaves a file that changed or was replaced after it was read" {
    for change in 'cat added >>data.jsonl' 'cp added new; mv new data.jsonl'; do
        echo '{"_key":"a","f":"1"}' >data.jsonl
        echo '{"_key":"b","f":"1"}' >added
        refuses 5 'was not overwritten' edit_during "$change"
        cmp data.jsonl expected
    done
}

@test "a script, a part of a log and a read-only file are not overwritten" {
    cp -r "$DUMPS/redis-8.8-aof" aof
    chmod -R u+w aof
    for part in aof/*.rdb aof/*.aof; do
        refuses 2 'a part of the append-only file' hashtool aof -m 'user:*' -o "$part"
    done
    diff -r "$DUMPS/redis-8.8-aof" aof
    refuses 2 'a script of this run' hashtool dump.rdb -f changes.redis -o changes.redis
    chmod a-w dump.rdb
    refuses 5 'read-only' hashtool dump.rdb -i DEL visits
    diff -r "$TESTS_DIR/data/example" . -x aof
}

@test "an output is no more readable than any input file" {
    umask 022
    cp -r "$DUMPS/redis-8.8-aof" aof
    chmod -R u+w,a+rX aof dump.rdb
    chmod 600 aof/*.rdb changes.redis
    hashtool aof -H -o from-log.json
    hashtool dump.rdb --now +0s -q -f changes.redis -o from-script.json
    hashtool dump.rdb -o public.json
    gives $'600\n600\n644' stat -c %a from-log.json from-script.json public.json
    hashtool from-log.json -o public.json
    gives 600 stat -c %a public.json
}

@test "an ACL on an input or on the output directory exposes nothing" {
    umask 022
    cp dump.rdb group.rdb
    run python_check acl grant dump.rdb 12345
    [ "$status" -ne 77 ] || skip "$output"
    hashtool dump.rdb -o new.rdb
    gives 600 stat -c %a new.rdb
    mkdir shared
    python_check acl grant shared 12345
    chmod 640 group.rdb
    hashtool group.rdb -o shared/new.rdb
    gives '' python_check acl show shared/new.rdb
}

@test "the extension of an unsupported format is refused" {
    refuses 2 duckdb hashtool dump.rdb -o users.parquet
    for file in users.XLSX users.rdb.xz users.tar.gz users.sqlite; do
        refuses 2 'does not write' hashtool dump.rdb -o $file
        assert [ ! -e $file ]
    done
}

@test "commands are withheld until the input's checksum holds" {
    many_users 40000 >users.jsonl
    hashtool users.jsonl -o users.rdb
    assert_equal "$(piped users.rdb -t resp | sha1sum)" "$(hashtool users.rdb -t resp | sha1sum)"
    printf 'X' | dd of=users.rdb bs=1 conv=notrunc status=none seek="$(grep -abo -m1 'number' users.rdb | head -n 1 | cut -d: -f1)"
    for format in resp commands; do
        refuses 4 checksum piped users.rdb -t $format
    done
    gzip users.jsonl
    printf 'XXXX' | dd of=users.jsonl.gz bs=1 conv=notrunc status=none seek=$(($(wc -c <users.jsonl.gz) - 8))
    refuses 4 checksum hashtool users.jsonl.gz -t resp
}

@test "--salvage keeps the first of two keys that damage made equal" {
    on 'HSET u:1 f first\nHSET u:2 f second' -o two.rdb
    LC_ALL=C sed 's/u:2/u:1/' two.rdb >damaged.rdb
    for plan in '' '-q DEL none'; do
        # shellcheck disable=SC2086
        refuses 4 "key 'u:1' occurs twice; keeping the first" hashtool damaged.rdb --salvage -o kept.rdb $plan
        gives '{"u:1":{"f":"first"}}' hashtool kept.rdb
    done
}

@test "-H, and --lossy with --target, drop module data in every format" {
    for dump in "$DUMPS"/redis-8.8-{module-aux,key-metadata}.rdb; do
        hashtool "$dump" | jq -e ._server
        for options in -H '--lossy --target=redis-8.8'; do
            for format in rdb json resp; do
                # shellcheck disable=SC2086
                gives '' hashtool "$dump" --now +0s $options -o new.$format
                says dropped module
                hashtool new.$format | jq -e '._server == null'
            done
        done
    done
    gives '' hashtool "$DUMPS/redis-8.8-module-aux.rdb" --target redis-8.8 -o new.rdb
    says 'the target server needs the module'
}

@test "a notice names what was dropped" {
    seq 12 | sed 's/.*/{"_key":"k&","f":"v","_field_ttl":{"f":60}}/' >timed.jsonl
    gives '' hashtool timed.jsonl --target redis-6.2 --lossy -o old.rdb
    says "dropped field TTLs: key 'k1', " "key 'k10' and 2 more"
    gives '' hashtool timed.jsonl --target redis-6.2 --lossy -v -o old.rdb
    says "key 'k11', key 'k12'"
    gives '' hashtool "$DUMPS/redis-7.2-mixed.rdb" -q -m user:1 -o part.json
    says 'dropped functions: function library'
}

@test "a refusal lists every kind of cause, and its remedy works" {
    dump=$DUMPS/redis-8.8-mixed.rdb
    for format in rdb resp; do
        refuses 4 'values of a newer type' hashtool "$dump" --now +0s --target redis-6.2 -o old.$format
        says 'field TTLs' functions --lossy
        gives '' hashtool "$dump" --now +0s --target "$(grep -o 'redis-[0-9.]*' <<<"${stderr?}" | tail -n 1)" -o new.$format
    done
    refuses 4 'field TTLs' hashtool dump.rdb --target redis-7.2 -t resp
    says 'ended in the past'
}

@test "--diff refuses an empty file, and RESP that would delete a key" {
    : >empty.jsonl
    echo '# nothing' >comment.redis
    for file in empty.jsonl comment.redis; do
        refuses 4 'the input is empty' hashtool --diff dump.rdb $file
        refuses 4 'the input is empty' hashtool --diff $file dump.rdb
    done
    hashtool dump.rdb -m visits -o one.jsonl
    run -1 hashtool --diff --from jsonl one.jsonl empty.jsonl
    assert_output 'DEL visits'
    refuses 4 'ended in the past' hashtool --diff one.jsonl dump.rdb -t resp
}
