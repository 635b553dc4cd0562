"""What a dump holds, in one form whichever way it was learnt.

Content maps (database, key) to Key. A hash's value maps each name to its value
and deadline, a string's is its bytes, and an opaque one's is None. See collection_values.py for the rest.
"""

import json
from base64 import b64decode
from pathlib import Path
from typing import Any, NamedTuple

import collection_values
import resp
from server import Server
from tool import Argument, hashtool

CLOCK_MS = 1700000000000
NOW = f"--now={CLOCK_MS}ms"

Fields = dict[bytes, tuple[bytes, int | None]]


class Key(NamedTuple):
    type: str
    deadline: int | None
    value: Any


Content = dict[tuple[int, bytes], Key]


def of_expected(path: Path) -> Content:
    """Reads the .expected.json that lies beside a sample dump."""
    content = {}
    for key in json.loads(path.read_text())["keys"]:
        value = b64decode(key["value"]) if key["type"] == "string" else None
        if key["type"] == "hash":
            value = {b64decode(n): (b64decode(v), ms) for n, v, ms in key["fields"]}
        content[key["db"], b64decode(key["key"])] = Key(key["type"], key["expires_at"], value)
    return content


def unescape(text: str) -> bytes:
    return b64decode(text[8:]) if text.startswith("_base64:") else text.encode()


def of_record(record: dict[str, Any]) -> Key:
    deadline = record.pop("_expires_at_ms", None)
    deadlines = record.pop("_field_expires_at_ms", {})
    record.pop("_clock_ms", None)
    if "_opaque" in record:
        return Key(record["_opaque"], deadline, None)
    for kind in collection_values.TYPES:
        if isinstance(record.get("_" + kind), list | dict):
            return Key(kind, deadline, collection_values.read_json(kind, record["_" + kind], unescape))
    if "_string" in record:
        return Key("string", deadline, unescape(record["_string"]))
    fields = {unescape(n): (unescape(v), deadlines.get(n)) for n, v in record.items()}
    return Key("hash", deadline, fields)


def of_dump(*args: Argument, stdin: bytes = b"") -> Content:
    """Has hashtool read a dump, and reads its JSONL as the manual describes it."""
    content = {}
    for line in hashtool("-t", "jsonl", *args, stdin=stdin).split(b"\n")[:-1]:
        record = json.loads(line)
        name, db = record.pop("_key"), record.pop("_db", 0)
        if name != "_server":
            assert (db, unescape(name)) not in content
            content[db, unescape(name)] = of_record(record)
    return content


def of_server(server: Server) -> Content:
    """The server's clock must be frozen."""
    content = {}
    seconds, microseconds = map(int, server.call("TIME"))
    now = seconds * 1000 + microseconds // 1000
    for db in server.databases():
        server.call("SELECT", db)
        for key in server.call("KEYS", "*"):
            kind, left = server.call("TYPE", key).decode(), server.call("PTTL", key)
            value = server.call("GET", key) if kind == "string" else None
            if kind == "hash":
                words = server.call("HGETALL", key)
                names = words[::2]
                times = server.call("HPEXPIRETIME", key, "FIELDS", len(names), *names)
                times = [-1] * len(names) if isinstance(times, resp.Error) else times
                value = {
                    name: (text, None if ms == -1 else ms)
                    for name, text, ms in zip(names, words[1::2], times)
                }
            if kind in collection_values.TYPES:
                value = collection_values.read_server(server, kind, key)
            kind = "module" if kind == "vectorset" else kind
            content[db, key] = Key(kind, None if left == -1 else now + left, value)
    server.call("SELECT", 0)
    return content


def without_members(content: Content) -> Content:
    """An .expected.json gives only the type and TTL of a collection."""
    return {
        name: key._replace(value=None) if key.type in collection_values.TYPES else key for name, key in content.items()
    }


def in_order(content: Content) -> list[object]:
    """Makes the order of keys and fields count in a comparison."""
    return [
        (name, key._replace(value=list(key.value.items())) if key.type == "hash" else key)
        for name, key in content.items()
    ]


def assert_same(got: Content, wanted: Content, context: object) -> None:
    for name in {*got, *wanted}:
        assert got.get(name) == wanted.get(name), (context, name, got.get(name), wanted.get(name))


def as_commands(content: Content) -> bytes:
    commands = []
    for (db, name), key in content.items():
        commands.append(("SELECT", db))
        if key.type == "string":
            commands.append(("SET", name, key.value))
        if key.type in collection_values.TYPES:
            commands += collection_values.build_commands(key.type, name, key.value)
        for field, (value, ms) in key.value.items() if key.type == "hash" else ():
            commands.append(("HSET", name, field, value))
            commands += [("HPEXPIREAT", name, ms, "FIELDS", 1, field)] * (ms is not None)
        commands += [("PEXPIREAT", name, key.deadline)] * (key.deadline is not None)
    return b"".join(resp.encode(*words) for words in commands + [("SELECT", 0)])
