"""usage: determinism.py PROPERTY FIRST_SEED COUNT

Checks that standard output, standard error and the exit status are the same
for every thread count, batch size, plan, and for a file and a pipe.
"""

import os
import subprocess
import sys
from pathlib import Path

import content
import resp
from content import NOW
from generate import run_seeds, save
from properties import keyless_command, streaming_command
from samples import FORMATS
from tool import hashtool

# Thread count, batch size, whether the input is a pipe, and plan.
VARIANTS = [
    (1, 131072, False, "auto"),
    (2, 64, False, "auto"),
    (8, 300, True, "auto"),
    (8, 1500, False, "auto"),
    (1, 131072, True, "load"),
    (8, 200, False, "load"),
]


def run_variant(variant, arguments):
    thread_count, batch_size, is_pipe, plan = variant
    with open("input", "rb") as file:
        done = subprocess.run(
            ["hashtool", f"--threads={thread_count}", f"--plan={plan}", "--seed=1", *arguments],
            **({"input": file.read()} if is_pipe else {"stdin": file}),
            env=os.environ | {"HASHTOOL_BATCH_SIZE": str(batch_size)},
            capture_output=True,
            timeout=120,
        )
    assert done.returncode in (0, 3, 4), (variant, arguments, done.stderr)
    output = done.stdout
    # liblzf may compress one value in several ways.
    if output.startswith(b"REDIS") and done.returncode == 0:
        output = hashtool(NOW, "-t", "jsonl", stdin=output)
    messages = done.stderr
    # A stream ends at LIMIT, so it cannot count the expired keys of the whole input.
    if "script" in arguments and b"LIMIT" in Path("script").read_bytes():
        messages = b"".join(line for line in messages.splitlines(True) if b"had expired" not in line)
    return done.returncode, output, messages


def assert_variants_agree(arguments, variants=VARIANTS):
    expected = run_variant(variants[0], arguments)
    for variant in variants[1:]:
        actual = run_variant(variant, arguments)
        assert actual == expected, (variant, arguments, actual[::2], expected[::2])
    return expected


def generate_keys(generator):
    keys = generator.content()
    return keys | {(n // 50 % 2, b"k%d" % n): generator.key() for n in range(150)}


def list_fields(keys):
    names = [name for key in keys.values() if key.type == "hash" for name in key.value]
    return [name for name in names if b"{" not in name]


def write_script(commands):
    Path("script").write_bytes(b"".join(resp.encode(*words) for words in commands))
    return ["-f", "script"]


def check_scripts(generator):
    keys = generate_keys(generator)
    source_format = generator.choice(FORMATS)
    save(keys, source_format, "input")
    clock = [f"--from={source_format}", f"--now={content.CLOCK_MS + generator.choice([0, 1000])}ms"]
    assert assert_variants_agree([*clock, "--lossy", "-t", generator.choice(FORMATS)])[0] == 0
    commands = [
        generator.choice(
            [
                keyless_command(generator),
                generator.choice([["DBSIZE"], ["KEYS", "k1*"]]),
                *[streaming_command(generator, generator.choice(list_fields(keys)))] * 3,
            ]
        )
        for _ in range(generator.randint(1, 4))
    ]
    commands += [["EACH", "k*", "RENAME", "{}", generator.choice(["n{*}", "k1{*}"])]] * generator.randint(
        0, 1
    )
    options = [*clock, *write_script(commands), *generator.choice([[], ["-k"]])]
    assert_variants_agree([*options, "-t", generator.choice(["json", "yaml", "resp", "text", "csv"])])
    assert_variants_agree([*options, "-d", "--lossy", "-t", generator.choice(FORMATS)])
    assert_variants_agree([*options, "--stats"])


def check_errors(generator):
    """After damage, or with a key twice, the first error is the same."""
    source_format = generator.choice(["rdb", "json", "jsonl", "yaml", "csv", "commands"])
    path = Path(save(generate_keys(generator), source_format, "input"))
    data = path.read_bytes()
    start = generator.randrange(len(data) // 2, len(data))
    lines = data.splitlines(keepends=True)
    duplicated = b"".join([*lines[:-2], *lines[len(lines) // 2 :]])
    path.write_bytes(generator.choice([data[:start], data[:start] + b'\0"' + data[start:], duplicated]))
    options = [NOW, f"--from={source_format}"]
    assert_variants_agree([*options, "-t", "jsonl"], [variant for variant in VARIANTS if not variant[2]])
    assert_variants_agree([*options, "--salvage", "-t", "jsonl"])


def check_huge_hash(generator):
    """A hash that is read in parts gives what it gives when it is loaded whole."""
    has_ttls = generator.random() < 0.3
    fields = {b"f%d" % n: (b"%d" % n, generator.deadline() if has_ttls else None) for n in range(40000)}
    keys = {(0, b"a"): generator.key(), (0, b"huge"): content.Key("hash", generator.deadline(), fields)}
    save(keys | {(0, b"z"): generator.key()}, "rdb", "input")
    field = generator.choice(["f0", "f20000", "f39999", "absent"])
    for command in generator.sample(
        [
            ["HLEN", "{}"],
            ["HGETALL", "{}"],
            ["HGET", "{}", field],
            ["HSET", "{}", field, "{key}"],
            ["HINCRBY", "{}", field, 1],
            ["HDEL", "{}", field, "f7"],
            ["PEXPIRE", "{}", 5000],
            ["DEL", "{}"],
            ["RENAME", "{}", "renamed"],
            ["FIELD", "*", "HDEL", "{}", "{field}"],
            ["FIELD", "f[123]*", "WHERE", "_value>5", "HDEL", "{}", "{field}"],
        ],
        4,
    ):
        options = [f"--now={content.CLOCK_MS + 1000}ms", *write_script([["EACH", "huge", *command]])]
        variants = [VARIANTS[0], VARIANTS[2], VARIANTS[4]]
        assert_variants_agree([*options, "-t", generator.choice(["json", "resp3", "text"])], variants)
        assert_variants_agree(
            [*options, "-d", "-t", generator.choice(["rdb", "json", "resp", "yaml"])], variants
        )


if __name__ == "__main__":
    run_seeds(globals(), *sys.argv[1:])
