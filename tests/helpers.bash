# Loaded by every test file: `load helpers`. tests/run puts the program under
# test on PATH and its build directory in BUILD_DIR.

bats_require_minimum_version 1.5.0
bats_load_library bats-support
bats_load_library bats-assert

TESTS_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export TESTS_DIR
export SOURCE_DIR=${TESTS_DIR%/tests}
export DUMPS=$TESTS_DIR/data/dumps
export PYTHONPATH=$TESTS_DIR/lib
export PYTHONDONTWRITEBYTECODE=1
export NOW=--now=1700000000

# Each test starts in a directory of its own, with a copy of the example files.
setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
    mkdir work tmp
    export TMPDIR=$PWD/tmp
    cd work || return
    cp "$TESTS_DIR"/data/example/* .
    chmod u+w ./*
}

# Runs a script from tests/lib, with the Python that has the system's packages.
python_check() {
    /usr/bin/python3 "$TESTS_DIR/lib/$1.py" "${@:2}"
}

# usage: gives OUTPUT COMMAND...
# The command succeeds, with exactly that on standard output.
gives() {
    run -0 --separate-stderr "${@:2}"
    assert_output "$1"
}

# usage: refuses STATUS TEXT COMMAND...
# The command prints nothing, and fails with TEXT in its message.
refuses() {
    run "-$1" --separate-stderr "${@:3}"
    assert_output ''
    says "$2"
}

# After `run --separate-stderr`: standard error holds each of the given texts.
says() {
    local text
    for text in "$@"; do
        [[ ${stderr?} == *"$text"* ]] ||
            fail "standard error lacks '$text': $stderr"
    done
}

says_nothing() {
    assert_equal "${stderr?}" ''
}

# usage: piped FILE ARG...
# Runs hashtool on a pipe, which unlike a redirection cannot be rewound.
piped() {
    hashtool "${@:2}" < <(cat "$1")
}

# usage: on TEXT ARG...
# Runs hashtool on TEXT, in which printf's escapes are replaced.
on() {
    hashtool "${@:2}" < <(printf %b "$1")
}

# Runs lines of commands from nothing, with the replies as JSON on one line.
script() {
    hashtool -n "$NOW" -f <(printf '%s\n' "$@") | paste -sd ' '
}

# Prints a RESP command.
resp() {
    local word LC_ALL=C
    printf '*%d\r\n' $#
    for word in "$@"; do
        printf '$%d\r\n%s\r\n' "${#word}" "$word"
    done
}

# Prints COUNT records of JSONL, more than a pipe's buffer if COUNT is 20000.
many_users() {
    seq "$1" | sed 's/.*/{"_key":"user:&","id":"&","name":"user number &"}/'
}

is_sanitized() {
    grep -q '^BUILD_CFLAGS.*-fsanitize' "$BUILD_DIR/Makefile"
}

# usage: capped_cpu SECONDS COMMAND...
# For a job that takes a small fraction of that, unless it is quadratic.
capped_cpu() (
    is_sanitized || ulimit -t "$1"
    "${@:2}"
)

# usage: capped MEGABYTES COMMAND...
# Limits processor time, and memory too unless a sanitizer needs it.
capped() (
    ulimit -t 30
    is_sanitized || ulimit -v $(($1 * 1024))
    "${@:2}"
)
