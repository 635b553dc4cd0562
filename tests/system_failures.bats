#!/usr/bin/env bats
# When the system fails, a saved file is wholly old or wholly new.

load helpers

@test "each read, write, sync and rename may fail" {
    python_check faults io
}

@test "a failed read neither lets a long file's damage through nor passes for damage" {
    python_check faults checksums
}

@test "a sync that fails early in a long save is not forgotten" {
    python_check faults long_saves
}

@test "a failed look at the end of a log is an I/O error" {
    python_check faults tails
}

@test "each allocation may fail" {
    ! is_sanitized || skip 'the sanitizer has the allocator'
    ! grep -q '^BUILD_CFLAGS.*--coverage' "$BUILD_DIR/Makefile" || skip 'gcov does not check its own'
    python_check faults allocations
}

@test "the process may be killed or interrupted at any moment" {
    python_check faults signals
}

@test "reads and writes may be short or interrupted" {
    hashtool dump.rdb -o expected.json
    gzip -k dump.rdb
    for input in dump.rdb dump.rdb.gz expected.json; do
        FAIL_GENTLY=1 LD_PRELOAD=$BUILD_DIR/fail_io.so hashtool $input >printed.json
        cmp printed.json expected.json
    done
}

@test "an input that is shortened during a run saves nothing" {
    many_users 100000 >users.jsonl
    mkfifo replies
    # The run cannot get past its replies until they are read.
    { read -r -n 1 && head -n 90000 users.jsonl | wc -c | xargs -I{} truncate -s {} users.jsonl && cat >/dev/null; } <replies 3>&- &
    run -5 --separate-stderr bash -c 'hashtool users.jsonl -o new.jsonl EACH "*" HGETDEL {} FIELDS 1 name >replies'
    wait $!
    says 'changed while it was being read'
    assert [ ! -e new.jsonl ]
}

@test "a full or closed standard output is an error, and saves nothing" {
    refuses 5 'No space left' bash -c 'hashtool dump.rdb >/dev/full'
    refuses 5 'No space left' bash -c 'hashtool --help >/dev/full'
    refuses 5 'standard output' bash -c 'hashtool dump.rdb -o new.rdb DEL visits >&-'
    assert [ ! -e new.rdb ]
}

@test "a limit on file size is an error" {
    many_users 20000 >users.jsonl
    refuses 5 'File too large' bash -c 'ulimit -f 100; hashtool users.jsonl -o new.json'
    assert [ ! -e new.json ]
}

@test "a reader that leaves early ends the run quietly, unless a file goes unsaved" {
    many_users 50000 >users.jsonl
    # With pipefail the status is hashtool's, as head succeeds.
    cut_off() { env "--$1-signal=PIPE" hashtool users.jsonl "${@:2}" | head -c 1; }
    for disposition in default ignore; do
        run -141 --separate-stderr cut_off $disposition
        assert_output '{'
        says_nothing
    done
    run -5 --separate-stderr cut_off default -o new.json EACH '*' HDEL {} id
    assert_output '{'
    says 'Broken pipe'
    assert [ ! -e new.json ]
}

@test "temporary files have no name, and a missing TMPDIR is an error" {
    many_users 50000 >users.jsonl
    hashtool users.jsonl -e 'EACH * HLEN {}' EACH '*' HGETALL {} | { read -r -n 1 && ls -A "$TMPDIR" && cat >/dev/null; } >names
    assert [ ! -s names ]
    TMPDIR=none refuses 5 'none/hashtool' hashtool users.jsonl -t resp EACH '*' HGETALL {}
}
