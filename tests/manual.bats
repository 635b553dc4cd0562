#!/usr/bin/env bats
# The manual, the README and --help, held to the program.

load helpers

# Prints a page as plain text, one paragraph to a line.
rendered() {
    mandoc -T ascii -O width=1000 "$SOURCE_DIR/man/$1" | sed 's/.\x08//g; s/^ *//'
}

@test "every example prints what its page says" {
    python_check examples "$SOURCE_DIR/README.md" "$SOURCE_DIR"/man/*
}

@test "--help and hashtool(1) have exactly the options in the table" {
    tables | awk -F '\t' '$1 == "option" { print ($3 == "-" ? "" : "-" $3 " ") "--" $2 }' | sort >expected
    list() { sed -nE 's/^ *((-[a-zA-Z])[^,]*, )?(--[a-z0-9-]+).*/\2 \3/p' | sed 's/^ //' | sort; }
    hashtool --help | list | diff - expected
    rendered hashtool.1 | sed -n '/^OPTIONS/,/^THE CLOCK/p' | list | diff - expected
}

@test "--help COMMAND and hashtool-commands(7) have each command's syntax" {
    rendered hashtool-commands.7 >page
    tables | sed -n 's/^command\t//p' | tr '\t' '|' >commands
    assert [ -s commands ]
    while IFS='|' read -r name sub syntax _; do
        title=$name${sub:+ $sub}
        grep -qF -- "$title${syntax:+ $syntax}" page || fail "the page lacks $title $syntax"
        hashtool --help "$name" | tr -s '\n ' ' ' | grep -F -- "$title${syntax:+ $syntax}"
    done <commands
}

@test "hashtool-commands(7) has every function" {
    rendered hashtool-commands.7 | sed -n '/^FUNCTIONS/,/^QUERY/p' | grep -oE '[a-z0-9]+' | sort -u >words
    hashtool --help functions | grep -oE '^\w+' | sort >names
    assert [ -s names ]
    gives '' comm -23 names words
}

@test "hashtool-formats(5) has every format" {
    rendered hashtool-formats.5 | sed -nE 's/^([a-z0-9]+) .* (yes|no)$/\1/p' | sort >listed
    tables | awk '$1 == "format" { print $2 }' | sort | diff - listed
}

@test "hashtool-formats(5) names every member of the reports" {
    rendered hashtool-formats.5 | grep -oE '[a-z_]+' | sort -u >words
    hashtool dump.rdb -q -o new.rdb -e 'DEL session:u1' HDEL user:1 age
    { hashtool dump.rdb --stats | jq 'del(.types[]) | .biggest_by_type |= [.[]]' && hashtool --diff -t json dump.rdb new.rdb || true; } |
        jq -r '.. | objects | keys[]' | sort -u >members
    assert [ "$(wc -l <members)" -gt 40 ]
    gives '' comm -23 members words
}
