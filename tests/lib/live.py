"""usage: live.py CHECK FIRST_SEED COUNT

Checks what hashtool writes by giving it to real servers.
"""

import json
import subprocess
import sys

import content
import resp
import samples
from content import CLOCK_MS, NOW
from generate import make_patch, run_seeds, save
from server import TOOLS, Server
from tool import hashtool

SERVERS = ("redis-6.2", "redis-7.4", "redis-8.8", "valkey-9.1")
EARLY_MS = 1000
# These need a module or cluster mode, or crash all but the server that wrote them.
# function.rdb is a public sample that $HASHTOOL_MORE_DUMPS may bring.
UNLOADABLE = ("module", "function.rdb", "slot-import", "7.4-backlen")


def state(server):
    # The digest of this key's five billion slots would take minutes.
    server.call("DEL", "array")
    libraries = server.call("FUNCTION", "LIST", "WITHCODE")
    return server.call("DEBUG", "DIGEST"), content.of_server(server), libraries


def check_samples(_):
    """After a stay in any format, a server sees a sample as it saw the original."""
    for path, wanted in samples.samples():
        if any(mark in path.name for mark in UNLOADABLE):
            continue
        name = "valkey-9.1" if samples.is_valkey(path) else "redis-8.8"
        is_log = path.suffix != ".rdb"
        if not is_log:
            with Server(name, rdb=path, clock_ms=EARLY_MS) as server:
                original = state(server)
        for back in {samples.through(path, format) for format in samples.FORMATS}:
            with Server(name, rdb=back, clock_ms=EARLY_MS) as server:
                if is_log:
                    content.assert_same(content.without_members(content.of_server(server)), wanted, path)
                else:
                    assert state(server) == original, path
        if not is_log:
            with Server(name, clock_ms=EARLY_MS) as server:
                server.pipe(hashtool(samples.EARLY, path, "-t", "resp", "--target", name))
                assert state(server) == original, path


def without_field_deadlines(keys):
    return {
        name: key._replace(value={f: (v, None) for f, (v, _) in key.value.items()})
        if key.type == "hash"
        else key
        for name, key in keys.items()
    }


def check_targets(generator):
    """Each server loads what is written for it, whichever server it came from."""
    keys = generator.content(60)
    with Server(generator.choice(SERVERS[1:]), clock_ms=CLOCK_MS) as server:
        server.pipe(content.as_commands(keys))
        server.call("SAVE")
        source = server.rdb_path.read_bytes()
    for name in SERVERS:
        wanted = without_field_deadlines(keys) if name == "redis-6.2" else keys
        options = [NOW, "--target", name] + ["--lossy"] * (name == "redis-6.2")
        with Server(name, rdb=hashtool(*options, "-t", "rdb", stdin=source), clock_ms=CLOCK_MS) as server:
            content.assert_same(content.of_server(server), wanted, name)
            for existing in ("merge", "replace", "keep"):
                server.call("FLUSHALL")
                server.pipe(hashtool(*options, "-t", "resp", "--existing", existing, stdin=source))
                content.assert_same(content.of_server(server), wanted, (name, existing))


def check_existing(_):
    outcomes = {"merge": b"a 2 c 9 b 2", "replace": b"a 2 b 2", "keep": b"a 1 c 9"}
    for existing, wanted in outcomes.items():
        with Server() as server:
            server.call("HSET", "h", "a", 1, "c", 9)
            dump = hashtool("-t", "resp", "--existing", existing, stdin=b"HSET h a 2 b 2")
            server.pipe(dump, errors=existing == "keep")
            assert server.call("HGETALL", "h") == wanted.split()


def check_patch(generator):
    """The difference from A to B, applied to A in a server, gives B."""
    old, new, patch = make_patch(generator, "resp")
    with Server(clock_ms=CLOCK_MS) as server:
        server.pipe(content.as_commands(old) + patch)
        content.assert_same(content.of_server(server), new, patch)


def check_payloads(generator):
    """DUMP's payloads pass both ways between hashtool and Redis."""
    keys = {name: key._replace(deadline=None) for name, key in generator.content().items() if name[0] == 0}
    save(keys, "rdb", "keys.rdb")
    with Server(clock_ms=CLOCK_MS) as server:
        dumped = resp.decode(hashtool("keys.rdb", "-t", "resp3", "EACH", "*", "DUMP", "{}"))
        for name, payload in dumped.items():
            assert server.call("RESTORE", name, 0, payload) == b"OK"
        content.assert_same(content.of_server(server), keys, "to Redis")
        script = b"".join(resp.encode("RESTORE", name, 0, server.call("DUMP", name)) for name in dumped)
        content.assert_same(content.of_dump(NOW, "-n", "-d", "-f", "-", stdin=script), keys, "from Redis")


def check_memory(generator):
    """MEMORY USAGE is near Redis's own figure."""
    with Server(clock_ms=CLOCK_MS) as server:
        server.pipe(content.as_commands(generator.content(200)))
        server.call("DEBUG", "RELOAD")
        theirs = sum(server.call("MEMORY", "USAGE", key, "SAMPLES", 0) for key in server.call("KEYS", "*"))
        usages = hashtool(server.rdb_path, "--db=0", "-r", "EACH", "*", "MEMORY", "USAGE", "{}")
    assert abs(sum(map(int, usages.split())) - theirs) <= theirs / 10, (usages, theirs)


def check_split(generator):
    """Three slot ranges, cut under GNU parallel and merged, have the whole's digest."""
    save(generator.content(300), "rdb", "whole.rdb")
    ranges = ["0-5460", "5461-10922", "10923-16383"]
    subprocess.run(["parallel", "--will-cite", "hashtool whole.rdb --slots {} -o {}.rdb", ":::", *ranges], check=True)
    merged = hashtool(*(part + ".rdb" for part in ranges), "-t", "rdb")
    with Server(rdb="whole.rdb", clock_ms=CLOCK_MS) as whole, Server(rdb=merged, clock_ms=CLOCK_MS) as parts:
        assert state(whole) == state(parts)


def check_duckdb(generator):
    """DuckDB sees the same strings in JSONL and TSV as Python does in JSONL."""
    # A table escapes a cell that reads as _key, which JSON need not.
    values = [text for _ in range(300) if b"_key" not in (text := generator.text()).lower()]
    keys = {(0, b"k%d" % n): content.Key("hash", None, {b"v": (v, None)}) for n, v in enumerate(values)}
    wanted = [json.loads(line) for line in open(save(keys, "jsonl", "t.jsonl"), "rb")]
    save(keys, "tsv", "t.tsv")
    for table in (
        "read_json('t.jsonl', columns={_key: 'VARCHAR', v: 'VARCHAR'})",
        "read_csv('t.tsv', all_varchar=true, allow_quoted_nulls=false, delim='\t', quote='\"', escape='\"')",
    ):
        query = f"COPY (FROM {table}) TO 'seen.jsonl' (FORMAT json)"
        subprocess.run([TOOLS / "peers/bin/duckdb", "-c", query], check=True)
        assert [json.loads(line) for line in open("seen.jsonl", "rb")] == wanted, table


if __name__ == "__main__":
    run_seeds(globals(), *sys.argv[1:])
