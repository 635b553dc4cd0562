"""usage: properties.py PROPERTY FIRST_SEED COUNT

Checks something that must hold of any content, on seeded random content.
Files are written to the working directory.
"""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import content
import resp
from content import NOW
from generate import make_patch, run_seeds, save
from samples import FORMATS
from tool import attempt, hashtool


def check_formats(generator):
    """Content comes back the same through every pair of formats."""
    keys = generator.content()
    for first in FORMATS:
        dump = Path(save(keys, first, "first")).read_bytes()
        for second in FORMATS:
            got = content.of_dump(NOW, stdin=hashtool(NOW, "-t", second, stdin=dump))
            content.assert_same(got, keys, (first, second))
            # A table has one order of fields for all its rows.
            if not {first, second} & {"csv", "tsv"}:
                assert content.in_order(got) == content.in_order(keys), (first, second)


def check_long(generator):
    """Enough records for a second thread, with deadlines and a function late."""
    keys = {(0, b"k%d" % n): content.Key("hash", None, {b"f": (b"%d" % n, None)}) for n in range(3000)}
    keys |= {(n % 3, b"r%d" % n): generator.key() for n in range(1500)}
    keys[0, b"big"] = content.Key("string", None, generator.randbytes(100000))
    keys |= generator.content()
    function = resp.encode("FUNCTION", "LOAD", "#!lua name=late")
    log = content.as_commands(keys) + function
    for name in ("rdb", "jsonl", "yaml"):
        Path("long").write_bytes(hashtool(NOW, "-t", name, stdin=log))
        for script in ([], ["--ignore-unmatched", "-d", "EACH", "*", "HDEL", "{}", "none"], ["-d", "DEL", "none"]):
            hashtool("long", "-o", "long.rdb.gz", *script)
            assert content.in_order(content.of_dump("long.rdb.gz")) == content.in_order(keys)
        assert hashtool(NOW, "--diff", "-", "long", stdin=log) == b""


def check_readers(generator):
    """Other programs see the same strings in the text formats."""
    import ruamel.yaml
    import yaml

    save(generator.content(), "rdb", "input")
    text = {name: hashtool(NOW, "input", "-t", name) for name in FORMATS[3:]}
    wanted = json.loads(text["json"])
    by_jq = subprocess.run(["jq", "-c", "."], input=text["json"], capture_output=True, check=True)
    assert json.loads(by_jq.stdout) == wanted
    assert yaml.safe_load(text["yaml"]) == wanted
    assert ruamel.yaml.YAML(typ="safe", pure=True).load(text["yaml"]) == wanted
    replies = hashtool(NOW, "input", "-t", "yaml", "EACH", "*", "HGETALL", "{}")
    assert yaml.safe_load(replies) == json.loads(hashtool(NOW, "input", "EACH", "*", "HGETALL", "{}"))
    for name in ("json", "jsonl", "yaml"):
        assert not any(c != "\n" and (c < " " or "\x7f" <= c < "\xa0") for c in text[name].decode())
    for row in csv.reader(io.StringIO(text["csv"].decode(), newline="")):
        for cell in row:
            assert cell[:1] not in tuple("=@\t\r"), cell
            assert cell[:1] not in tuple("+-") or not any(map(str.isalpha, cell.replace("e", ""))), cell


def own_key_command(generator, field):
    return generator.choice([
        ["HDEL", "{}", field],
        ["HSET", "{}", field, generator.choice(["{key}", "{*}", "z" * 70])],
        ["HGETALL", "{}"],
        ["HINCRBY", "{}", field, 1],
        ["HRENAME", "{}", field, "renamed"],
        ["HPEXPIRE", "{}", generator.choice([0, 500, 90000]), "FIELDS", 1, field],
        ["HPTTL", "{}", "FIELDS", 1, field],
        ["HPERSIST", "{}", "FIELDS", 1, field],
        ["HRANDFIELD", "{}", -2],
        ["PEXPIRE", "{}", generator.choice([0, 500, 90000])],
        [generator.choice(["DEL", "PERSIST", "PTTL", "TYPE", "DUMP", "ECHO"]), "{}"],
        ["SET", "{}", "text"],
        ["OBJECT", "ENCODING", "{}"],
        ["MEMORY", "USAGE", "{}"],
    ])


def create_collection_command(generator):
    return generator.choice([
        [generator.choice(["RPUSH", "SADD", "ZREM", "SISMEMBER"]), "{}", "m1"],
        [generator.choice(["LPOP", "SMEMBERS", "ZPOPMAX", "XLEN"]), "{}"],
        ["XTRIM", "{}", "MAXLEN", 1],
    ])


def keyless_command(generator):
    return generator.choice([
        ["CLOCK", "ADVANCE", generator.choice(["1ms", "1s", "2m"])],
        ["CLOCK", "SHIFT", generator.choice(["+1h", "-1d"])],
        ["SELECT", generator.choice([0, 3])],
        ["CONFIG", "SET", "hash-max-listpack-entries", 2],
        ["TIME"],
    ])


def create_bulk_command(generator):
    return generator.choice([
        ["QUERY", "*", "GROUPBY", "_type", "RETURN", "_type, count(), max(_len), median(_ttl)"],
        ["QUERY", "*", "SORTBY", "_len DESC", "LIMIT", 3],
        ["QUERY", "*", "FIELD", "*", "LIMIT", 4],
        ["REPLACE", "*", r"^m(\d+)$", "renamed {match1}"],
    ])


def streaming_command(generator, field):
    if generator.random() < 0.3:
        return create_bulk_command(generator)
    clauses = generator.choice([[], [], ["WHERE", "_ttl<100"], ["WHERE", "_len>1"], ["FIELD", "*[0-9a]*"]])
    inner = own_key_command(generator, "{field}" if "FIELD" in clauses else field)
    if "FIELD" not in clauses and generator.random() < 0.2:
        inner = create_collection_command(generator)
    return ["EACH", generator.choice(["*", "*", "_*", "*[^a-z]"]), *clauses, *inner]


def run_planned(*args, stdin=b""):
    done = attempt("-v", "-k", "--seed=1", "-f", "script", *args, stdin=stdin)
    assert done.returncode in (0, 3), (args, done.stderr)
    return done.stderr.split()[2].strip(b","), (done.returncode, done.stdout)


def check_plans(generator):
    """Whichever plan runs, the bytes are the same. """
    keys = generator.content()
    source = generator.choice(["rdb", "rdb", "jsonl", "yaml", "csv"])
    dump = Path(save(keys, source, "input")).read_bytes()
    fields = [f for key in keys.values() if key.type == "hash" for f in key.value] + [b"f"]
    fields = [field for field in fields if b"{" not in field]
    start = generator.choice([NOW, f"--now={content.CLOCK_MS + 1000}ms"])
    replies = ["-t", generator.choice(["json", "yaml", "resp", "resp3", "text", "csv"])]
    written = ["-d", "--lossy", "-t", generator.choice(["rdb", "rdb", *FORMATS])]
    for plan in (b"stream", b"pick"):
        commands = []
        for _ in range(generator.randint(1, 5)):
            field, (_, name) = generator.choice(fields), generator.choice(list(keys))
            if generator.random() < 0.3:
                commands.append(keyless_command(generator))
            elif plan == b"stream":
                commands.append(streaming_command(generator, field))
            else:
                commands.append([name if w == "{}" else w for w in own_key_command(generator, field)])
        if plan == b"stream":
            commands.append(["EACH", "*", "HLEN", "{}"])
        Path("script").write_bytes(b"".join(resp.encode(*words) for words in commands))
        for output in [replies] + [written] * (plan == b"stream"):
            loaded = run_planned(start, *output, "--plan=load", "input")
            assert loaded[0] == b"load"
            wanted = (plan, loaded[1])
            assert run_planned(start, *output, "input") == wanted, (commands, output)
            assert run_planned(start, *output, stdin=dump)[1] == loaded[1], (commands, output)


def check_big_hash(generator):
    """A hash of thousands of fields, growing and shrinking, beside a dict."""
    fields, clock, commands = {}, content.CLOCK_MS, []
    for step in range(30000):
        name, other = (b"f%d" % generator.randrange(3000) for _ in "12")
        kind = generator.random() + (0.5 if 10000 < step < 20000 else 0)
        if kind < 0.6:
            fields[name] = (b"v" * generator.choice([0, 5, 5, 200, 5000]), None)
            commands.append(("HSET", "h", name, fields[name][0]))
        elif kind < 0.8 and name in fields:
            fields[name] = (fields[name][0], clock + generator.randint(1, 500))
            commands.append(("HPEXPIREAT", "h", fields[name][1], "FIELDS", 1, name))
        elif kind < 0.81 and name in fields and other not in fields:
            fields = {other if n == name else n: value for n, value in fields.items()}
            commands.append(("HRENAME", "h", name, other))
        elif 0.81 < kind < 0.82:
            clock += 10
            fields = {n: v for n, v in fields.items() if v[1] is None or v[1] > clock}
            commands.append(("CLOCK", "ADVANCE", "10ms"))
        else:
            fields.pop(name, None)
            commands.append(("HDEL", "h", name))
    script = b"".join(resp.encode(*words) for words in commands)
    dump = hashtool(NOW, "-n", "-d", "-t", "rdb", "-f", "-", stdin=script)
    assert list(content.of_dump(stdin=dump)[0, b"h"].value.items()) == list(fields.items())
    for count in (5, 1000, 10000):
        drawn = hashtool("-r", "HRANDFIELD", "h", count, stdin=dump).split()
        assert len(set(drawn) & set(fields)) == len(drawn) == min(count, len(fields))


def check_diff(generator):
    """The difference from A to B, applied to A, gives B."""
    old, new, patch = make_patch(generator, generator.choice(["commands", "resp"]))
    content.assert_same(content.of_dump(NOW, "old", "-d", "-f", "-", stdin=patch), new, patch)
    listed = json.loads(hashtool(NOW, "--diff", "-t", "json", "old", "new", statuses=(0, 1)))
    differing = {name for name in {*old, *new} if old.get(name) != new.get(name)}
    assert {(item["db"], content.unescape(item["key"])) for item in listed} == differing
    for name in FORMATS:
        assert hashtool(NOW, "--diff", "old", "-", stdin=hashtool(NOW, "old", "-t", name)) == b""


if __name__ == "__main__":
    run_seeds(globals(), *sys.argv[1:])
