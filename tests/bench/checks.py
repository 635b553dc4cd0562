"""Holds hashtool's output to the peer's result.

A check takes an Outcome and asserts. It may return a note for the job's row.
"""

import csv
import hmac
import json
import os
import random
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import collection_values
import content
import resp
from inputs import FUTURE_MS, Inputs
from server import Server


class Outcome(NamedTuple):
    """What hashtool and the peer made of one job."""

    inputs: Inputs
    output: Path  # what hashtool printed or saved
    peer_output: Path | None = None  # what a program printed
    server: Server | None = None  # Redis, still running after its work
    answer: resp.Reply = None  # its reply to the job's call


Check = Callable[[Outcome], str | None]


def hold_the_same(*servers: Server) -> bool:
    """A digest takes longer than any job, so the servers make theirs at once."""
    with ThreadPoolExecutor() as threads:
        return len(set(threads.map(lambda server: server.call("DEBUG", "DIGEST"), servers))) == 1


def same_data(outcome: Outcome) -> str | None:
    """A server that is given the output must hold what the peer holds."""
    output, server = outcome.output, outcome.server
    with open(output, "rb", buffering=0) as file:
        start = file.read(5)
        file.seek(0)
        with Server(rdb=output if start == b"REDIS" else None, clock_ms=server.clock_ms) as other:
            if start != b"REDIS":
                other.pipe(file)
            assert hold_the_same(other, server)
    if start == b"REDIS" and server.rdb_path.exists():
        ratio = output.stat().st_size / server.rdb_path.stat().st_size
        assert ratio <= 1.2, ratio
        return f"file {ratio:.2f} of Redis's"
    return None


def same_once_expired(outcome: Outcome) -> str | None:
    """A digest counts an expired field until the server comes across it."""
    script = """for _, key in ipairs(redis.call('KEYS', 'session:*')) do
            redis.call('HMGET', key, 'token', 'code')
        end"""
    outcome.server.call("EVAL", script, 0)
    return same_data(outcome)


def same_records(outcome: Outcome) -> None:
    """Each line is a record; they are counted, and a sample is compared."""
    server = outcome.server
    rng, count = random.Random(1), 0
    keys = int(sum(server.call("SELECT", db) and server.call("DBSIZE") for db in server.databases()))
    for line in open(outcome.output, encoding="utf-8", newline="\n"):
        count += 1
        if count > 2 and rng.random() > 2000 / keys:
            continue
        if line.startswith('{"_key"'):
            record = json.loads(line)
            name, db = record.pop("_key"), record.pop("_db", 0)
        else:
            ((name, record),) = json.loads("{" + line[count == 1 : -2] + "}").items()
            db, name = name[3:].split(":", 1) if name.startswith("_db") else (0, name)
        key = content.of_record(record)
        server.call("SELECT", db)
        assert server.call("TYPE", name).decode() == key.type
        if key.type == "hash":
            words = server.call("HGETALL", name)
            times = server.call("HPEXPIRETIME", name, "FIELDS", len(words) // 2, *words[::2])
            values = zip(words[1::2], (None if ms < 0 else ms for ms in times))
            assert key.value == dict(zip(words[::2], values)), name
        elif key.type in collection_values.TYPES:
            assert key.value == collection_values.read_server(server, key.type, name), name
    assert count == keys


def same_when_reread(outcome: Outcome) -> None:
    """For formats that no peer reads back: hashtool turns them into RDB first."""
    rdb = outcome.output.with_suffix(".reread")
    subprocess.run(["hashtool", f"--now={FUTURE_MS}ms", outcome.output, "-t", "rdb", "-o", rdb], check=True)
    same_data(outcome._replace(output=rdb))
    rdb.unlink()


def same_hash(outcome: Outcome) -> None:
    words = [word.decode() for word in outcome.answer]
    assert json.loads(outcome.output.read_bytes()) == dict(zip(words[::2], words[1::2]))


def same_seniors(outcome: Outcome) -> None:
    script = """local found = {}
        for _, key in ipairs(redis.call('KEYS', 'user:*')) do
            local user = redis.call('HMGET', key, 'age', 'email')
            if tonumber(user[1]) >= 60 then found[key] = user[2] end
        end
        return cjson.encode(found)"""
    assert json.loads(outcome.output.read_bytes()) == json.loads(outcome.server.call("EVAL", script, 0))


def close_estimate(outcome: Outcome) -> str:
    server = outcome.server
    report = json.loads(outcome.output.read_bytes())
    with Server() as empty:
        growth = int(server.info("used_memory")) - int(empty.info("used_memory"))
    ratio = report["estimated_memory_bytes"] / growth
    assert report["keys"] == server.call("DBSIZE") and 0.9 <= ratio <= 1.1, ratio
    return f"estimate {ratio:.2f} of Redis's"


def patches_to(name: str) -> Check:
    def check(outcome: Outcome) -> None:
        with open(outcome.output, "rb") as patch:
            outcome.server.pipe(patch)
        with Server(rdb=outcome.inputs[name], clock_ms=FUTURE_MS) as new:
            assert hold_the_same(outcome.server, new)

    return check


def all_fields(outcome: Outcome) -> None:
    server = outcome.server
    replies = [resp.decode(raw) for raw in resp.split(outcome.output.read_bytes())]
    names = {name for reply in replies for name in (reply[1][::2] if isinstance(reply, list) else [reply])}
    assert all(server.call("HEXISTS", "huge", name) for name in list(names)[:1000])
    assert len(names) > server.call("HLEN", "huge") / 2


def same_json(outcome: Outcome) -> None:
    def values(path: Path) -> Iterator[Any]:
        for line in open(path, "rb"):
            yield json.loads(line)

    for ours, theirs in zip(values(outcome.output), values(outcome.peer_output), strict=True):
        assert ours == theirs


def same_yaml(outcome: Outcome) -> None:
    import yaml

    ours, theirs = (yaml.load(open(p), yaml.CBaseLoader) for p in (outcome.output, outcome.peer_output))
    assert ours == theirs


def same_document(outcome: Outcome) -> None:
    assert json.loads(outcome.output.read_bytes()) == json.loads(outcome.peer_output.read_bytes())


def same_as_run(arguments: str, decoder: str = "cat") -> Check:
    """The decoded output is what hashtool prints for these arguments on one thread."""

    def check(outcome: Outcome) -> None:
        path = outcome.inputs[arguments.strip("{}")]
        script = f'cmp <({decoder} <"$1") <(hashtool --threads 1 "$2")'
        subprocess.run(["bash", "-c", script, "-", outcome.output, path], check=True)

    return check


def same_bytes(outcome: Outcome) -> None:
    subprocess.run(["cmp", outcome.output, outcome.peer_output], check=True)


def same_key_count(outcome: Outcome) -> None:
    assert int(outcome.output.read_text()) == outcome.server.call("DBSIZE")


def same_keys(outcome: Outcome) -> None:
    keys = json.loads(outcome.output.read_text())
    assert sorted(key.encode() for key in keys) == sorted(outcome.server.call("KEYS", "*"))


def same_once_renamed(outcome: Outcome) -> str | None:
    rename = "for _, key in ipairs(redis.call('KEYS', 'user:*')) do redis.call('RENAME', key, 'u:' .. key:sub(6)) end"
    outcome.server.call("EVAL", rename, 0)
    outcome.server.call("SAVE")
    return same_data(outcome)


def compare_rows(outcome: Outcome) -> None:
    """DuckDB's groups come in any order, and its fields are typed."""

    def read_rows(path: Path) -> list[str]:
        with open(path, "rb") as file:
            rows = (json.loads(line, parse_float=lambda digits: round(float(digits), 6)) for line in file)
            return sorted(str([(name, str(value)) for name, value in row.items()]) for row in rows)

    assert read_rows(outcome.output) == read_rows(outcome.peer_output)


def compare_sorted_tables(outcome: Outcome) -> None:
    """DuckDB's ties come in any order."""
    ours, theirs = (list(csv.reader(open(path, encoding="utf-8"))) for path in (outcome.output, outcome.peer_output))
    column = ours[0].index("visits")
    assert [row[column] for row in ours] == [row[column] for row in theirs]
    assert sorted(ours) == sorted(theirs)


def check_pseudonyms(outcome: Outcome) -> None:
    """Lua has no HMAC, so a sample is compared with Python's."""
    secret = os.environ["HASHTOOL_SECRET"].encode()
    with Server(rdb=outcome.output) as copy, Server(rdb=outcome.inputs["users.rdb"]) as original:
        assert copy.call("DBSIZE") == original.call("DBSIZE")
        for key in (original.call("RANDOMKEY") for _ in range(2000)):
            expected = collection_values.pair_up(original.call("HGETALL", key))
            expected[b"email"] = hmac.digest(secret, expected[b"email"], "sha256").hex()[:16].encode() + b"@example.invalid"
            assert collection_values.pair_up(copy.call("HGETALL", key)) == expected


def check_grep(outcome: Outcome) -> None:
    script = """local found = {}
        for _, key in ipairs(redis.call('KEYS', 'user:*')) do
            if redis.call('HGET', key, 'email'):find('uabcd') then found[#found + 1] = key end
        end
        return found"""
    keys = json.loads(outcome.output.read_text())
    assert sorted(key.encode() for key in keys) == sorted(outcome.server.call("EVAL", script, 0))
