"""usage: live_collections.py CHECK FIRST_SEED COUNT

Compares lists, sets, sorted sets, streams and replayed logs with real servers.
"""

import json
import sys
from pathlib import Path

import collection_values
import content
from collection_workload import CollectionWorkload
from content import CLOCK_MS
from generate import run_seeds
from live import EARLY_MS, SERVERS, without_field_deadlines
from server import Server
from tool import hashtool
from workload import Workload

DUMPS = Path(__file__).parents[1] / "data" / "dumps"


def create_rewritten_command(workload):
    """A command that a server logs as other commands."""
    key, group = workload.pick_key("stream"), workload.pick(["g", "h"])
    return workload.pick(
        [
            ["XREADGROUP", "GROUP", group, workload.pick(["c", "d"]), "COUNT", 3, "STREAMS", key, ">"],
            ["XAUTOCLAIM", key, group, "e", 0, 0, "COUNT", 2],
            ["XTRIM", key, "MAXLEN", "~", 100],
            ["SPOP", workload.pick_key("set"), workload.pick([1, 3])],
            ["BLPOP", workload.pick_key("list"), 0],
            ["BLMOVE", workload.pick_key("list"), workload.pick_key("list"), "LEFT", "RIGHT", 0],
            ["BZPOPMAX", workload.pick_key("zset"), 0],
            ["GEOADD", workload.pick_key("zset"), 10.7, 59.9, workload.pick_member()],
        ]
    )


def is_safe(server, words):
    """Older servers mishandle the least 64-bit integer, and Redis 6.2 crashes in ZRANGESTORE."""
    if words[0].upper() in (b"CLOCK", b"CONFIG"):
        return False
    if server.name == "redis-6.2" and words[0].upper() == b"ZRANGESTORE":
        return False
    return server.name == "redis-8.8" or b"%d" % -(2**63) not in words


def run_logged_workload(server, seed):
    collections, hashes = CollectionWorkload(seed, is_large=seed % 2 == 0), Workload(seed)
    for words in hashes.commands(1500):
        if is_safe(server, words):
            server.call(*words)
    server.call("DISCARD")
    server.call("SELECT", 0)
    for words in collections.commands(4000):
        if is_safe(server, words):
            server.call(*words)
        if collections.chance(0.1):
            # Inside MULTI, nothing blocks.
            for step in (["MULTI"], create_rewritten_command(collections), ["EXEC"]):
                server.call(*step)


def check_replay(generator):
    """A log replays to the digest, groups and pending entries of the server that wrote it."""
    for name in SERVERS:
        options = ["--appendonly", "yes", "--appendfsync", "no"]
        with Server(name, clock_ms=CLOCK_MS, options=options) as server:
            run_logged_workload(server, generator.randrange(10**6))
            digest = server.call("DEBUG", "DIGEST")
            # A server does not log a consumer that has claimed nothing.
            server.call("DEBUG", "LOADAOF")
            expected = content.of_server(server)
            (log,) = server.directory.glob("appendonly*")
            # A server keeps a key through the last millisecond of its TTL.
            replayed = hashtool(f"--now={CLOCK_MS - 1}ms", log, "-t", "rdb", "--target", name)
            with Server(name, rdb=replayed, clock_ms=CLOCK_MS) as other:
                content.assert_same(content.of_server(other), expected, name)
                assert other.call("DEBUG", "DIGEST") == digest, name


def check_mixed_samples(_):
    """Every server loads every server's mixed sample, as RDB and as RESP."""
    for path in sorted(DUMPS.glob("*-mixed.rdb")):
        now = f"--now={EARLY_MS}ms"
        with Server(
            "valkey-9.1" if "valkey" in path.name else "redis-8.8", rdb=path, clock_ms=EARLY_MS
        ) as server:
            server.call("DEL", "array")
            original = {name: key for name, key in content.of_server(server).items() if key.value is not None}
        for name in SERVERS:
            expected = without_field_deadlines(original) if name == "redis-6.2" else original
            options = [now, path, "--target", name, "--lossy", "--where", "_type!=array"]
            with Server(name, rdb=hashtool(*options, "-t", "rdb"), clock_ms=EARLY_MS) as server:
                content.assert_same(content.of_server(server), expected, (path, name, "rdb"))
                server.call("FLUSHALL")
                server.pipe(hashtool(*options, "-t", "resp"))
                content.assert_same(content.of_server(server), expected, (path, name, "resp"))


def check_memory(generator):
    """MEMORY USAGE is within 15% of Redis's, for each type and size."""
    with Server(clock_ms=CLOCK_MS) as server:
        for kind in collection_values.TYPES:
            for count in (5, 100, 1000, 20000):
                value = collection_values.generate(generator, kind, count)
                key = content.Key(kind, None, value)
                server.pipe(content.as_commands({(0, f"{kind}:{count}".encode()): key}))
        server.call("DEBUG", "RELOAD")
        for name, size in json.loads(hashtool(server.rdb_path, "EACH", "*", "MEMORY", "USAGE", "{}")).items():
            expected = server.call("MEMORY", "USAGE", name, "SAMPLES", 0)
            assert abs(size - expected) <= 0.15 * expected, (name, size, expected)


if __name__ == "__main__":
    run_seeds(globals(), *sys.argv[1:])
