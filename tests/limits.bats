#!/usr/bin/env bats
# Input past a limit, or made to be costly, under a cap on memory and time.

load helpers

rdb() {
    xxd -r -p <<<"524544495330303131fe00$1" >claim.rdb
}

@test "a declared length is not trusted" {
    rdb 00016b8020000001
    refuses 4 '512 MiB' capped 32 hashtool claim.rdb
    rdb 00016b801000000061
    refuses 4 'unexpected end' capped 32 hashtool claim.rdb
    rdb 04016b8100ffffffffffffff01610162
    refuses 4 'byte offset' capped 32 hashtool claim.rdb
    # shellcheck disable=SC2016
    {
        refuses 4 '512 MiB' capped 32 on '*2\r\n$3\r\nGET\r\n$536870913\r\n'
        refuses 4 'unexpected end' capped 32 on '*2\r\n$3\r\nGET\r\n$500000000\r\nabc'
        refuses 4 'byte offset' capped 32 on '*2000000000\r\n$3\r\nGET\r\n'
    }
}

@test "an LZF or zstd length claim cannot exhaust memory" {
    rdb 00016bc302801f0000000061ff0000000000000000
    refuses 4 'byte offset' capped 32 hashtool claim.rdb
    xxd -r -p <<<28b52ffd00f809000061 >window.zst
    refuses 4 'limit of 128 MiB' capped 32 hashtool window.zst
    xxd -r -p <<<28b52ffde0000000000001000009000061 >content.zst
    refuses 4 'limit of 128 MiB' capped 32 hashtool content.zst
}

@test "a value past 512 MiB is refused in text too" {
    ! is_sanitized || skip 'too slow under a sanitizer'
    endless() { { printf %b "$1" && tr '\0' x </dev/zero; } 2>/dev/null | capped 3000 hashtool; }
    for start in '{"k":{"f":"' '_key,f\nk,' 'HSET k f ' 'k:\n  f: '; do
        refuses 4 '512 MiB' endless "$start"
    done
}

@test "nesting past 256 is refused" {
    nested() { printf '{"k":{"f":%s%s}}' "$(printf '[%.0s' $(seq "$1"))" "$(printf ']%.0s' $(seq "$1"))" >deep; }
    for format in json yaml; do
        nested 200
        gives 400 hashtool --from $format deep HSTRLEN k f
        nested 100000
        refuses 4 256 capped 64 hashtool --from $format deep
    done
}

@test "YAML aliases that expand without bound are refused" {
    echo 'k0: &a0 {f: [x, x, x, x, x, x, x, x, x, x]}' >laughs.yaml
    for level in $(seq 12); do
        echo "k$level: &a$level {f: [$(printf "*a$((level - 1)), %.0s" {1..9})x]}"
    done >>laughs.yaml
    refuses 4 aliases capped 200 hashtool laughs.yaml -o out.json
}

@test "more than 16,384 columns are refused, in and out" {
    seq -f 'c%g' 16384 | sed '1s/^/_key\n/' | paste -sd , >wide.csv
    refuses 4 '16,384' capped 32 hashtool wide.csv
    refuses 4 '16,384' capped 32 hashtool -n -d -t csv -f <(seq -f 'HSET h c%g 1' 16384)
}

@test "an HRANDFIELD count below -10,000,000 is refused" {
    refuses 3 10,000,000 capped 32 hashtool dump.rdb HRANDFIELD user:1 -10000001
}

@test "glob matching is never exponential" {
    gives '[]' capped 32 on "SET $(printf 'a%.0s' {1..5000}) 1" KEYS "$(printf '*a%.0s' {1..60})*b"
}

@test "keys and fields chosen to collide do not slow the tables" {
    "$BUILD_DIR/test_hash_tables"
}
