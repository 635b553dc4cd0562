#!/usr/bin/env bats
# The completions, in the real shells.

load helpers

completes_in() {
    # shellcheck disable=SC2016
    hashtool dump.rdb -iq HSET 'odd $(touch ran) key' f v
    run -0 timeout 120 /usr/bin/python3 "$TESTS_DIR/lib/complete.py" "$1" \
        'hashtool --salv' 'hashtool -t ya' 'hashtool --from com' 'hashtool --target valkey-7' \
        'hashtool dump.r' 'hashtool -f chang' 'hashtool dump.rdb HGETA' 'hashtool dump.rdb hgeta' \
        'hashtool dump.rdb -t yaml HGETALL cart:' 'hashtool dump.rdb hlen odd' \
        'hashtool -m keys dump.rdb CLOCK ADV' 'hashtool dump.rdb EACH x HSTRL' \
        'hashtool dump.rdb QUERY x GROU' 'hashtool --from node' 'hashtool dump.rdb REPLACE x FIE'
    # shellcheck disable=SC2016
    assert_output '<--salvage>
<-t><yaml>
<--from><commands>
<--target><valkey-7.2>
<dump.rdb>
<-f><changes.redis>
<dump.rdb><HGETALL>
<dump.rdb><hgetall>
<dump.rdb><-t><yaml><HGETALL><cart:1>
<dump.rdb><hlen><odd $(touch ran) key>
<-m><keys><dump.rdb><CLOCK><ADVANCE>
<dump.rdb><EACH><x><HSTRLEN>
<dump.rdb><QUERY><x><GROUPBY>
<--from><node-redis-dump>
<dump.rdb><REPLACE><x><FIELD>'
    assert [ ! -e ran ]
    # zsh leaves the quote open, for a further function.
    line="hashtool --where 'name|low"
    [[ $1 != zsh ]] || line+=$'\t\''
    run -0 timeout 120 /usr/bin/python3 "$TESTS_DIR/lib/complete.py" "$1" "$line"
    assert_output '<--where><name|lower>'
}

@test "bash completes options, formats, files, commands, keys and functions" {
    completes_in bash
}

@test "zsh completes options, formats, files, commands, keys and functions" {
    completes_in zsh
}

@test "fish completes options, formats, files, commands, keys and functions" {
    completes_in fish
}

# Prints the second column of one of the program's tables.
names_of() {
    tables | awk -F '\t' -v kind="$1" '$1 == kind { print $2 }' | sort -u
}

# usage: words_of FILE SED_SCRIPT
# Prints the words that the script picks from a completion.
words_of() {
    sed -nE "$2" "$SOURCE_DIR/completions/$1" | grep -oE '[-A-Za-z][-A-Za-z0-9.]*' | sort -u
}

@test "each completion offers exactly the options in the table" {
    names_of option | sed 's/^/--/' >expected
    words_of hashtool '/local (valued|flags)=\(/,/\)/p' | grep '^--' | diff - expected
    words_of _hashtool '/ specs=\(/,/^\)/s/"\[.*//p' | grep '^--' | diff - expected
    words_of hashtool.fish 's/^__hashtool_option (-s . )?-l ([^ ]+).*/--\2/p' | diff - expected
}

@test "each completion knows which commands have subcommands" {
    tables | awk -F '\t' '$1 == "command" && $3 { print $2 }' | sort -u >expected
    for file in "$SOURCE_DIR"/completions/*; do
        grep HIMPORT "$file" | grep -oE '[A-Z]+' | sort | diff - expected
    done
}

@test "each completion offers exactly the formats and targets in the tables" {
    names_of format >expected
    words_of hashtool 's/.*--to\) _hashtool_offer//p' | diff - expected
    words_of _hashtool 's/.*--to=.*:format://p' | diff - expected
    words_of hashtool.fish 's/.*-l to -x -a//p' | diff - expected
    names_of target >expected
    for file in "$SOURCE_DIR"/completions/*; do
        grep -oE '(redis|valkey)-[0-9.]+' "$file" | sort | diff - expected
    done
}
