"""The values of lists, sets, sorted sets and streams, from JSON, from a server, and as commands.

They are a list, a set, a dict of scores, and a Stream.
"""

from typing import NamedTuple

TYPES = ("list", "set", "zset", "stream")


class Group(NamedTuple):
    last_id: bytes
    consumers: set  # without the empty name, which holds released entries in older servers
    pending: dict  # from an ID to its consumer, delivery time and delivery count


class Stream(NamedTuple):
    entries: list  # of an ID and its list of names and values
    last_id: bytes
    groups: dict


def read_json_group(group, unescape):
    pending = {
        item["id"].encode(): (
            unescape(item.get("consumer", "")),
            item.get("delivered_ms", 0),
            item.get("delivery_count", 1),
        )
        for item in group["pending"]
    }
    consumers = {unescape(consumer["name"]) for consumer in group["consumers"]} - {b""}
    return Group(group.get("last_id", "0-0").encode(), consumers, pending)


def read_json(kind, value, unescape):
    if kind == "zset":
        return {unescape(member): float(score) for member, score in value.items()}
    if kind != "stream":
        return {"list": list, "set": set}[kind](map(unescape, value))
    entries = [[entry["id"].encode(), list(map(unescape, entry["fields"]))] for entry in value["entries"]]
    groups = {unescape(group["name"]): read_json_group(group, unescape) for group in value["groups"]}
    return Stream(entries, value.get("last_id", "0-0").encode(), groups)


def pair_up(words):
    return dict(zip(words[::2], words[1::2], strict=True))


def read_server(server, kind, key):
    if kind == "list":
        return server.call("LRANGE", key, 0, -1)
    if kind == "set":
        return set(server.call("SMEMBERS", key))
    if kind == "zset":
        scores = pair_up(server.call("ZRANGE", key, 0, -1, "WITHSCORES"))
        return {member: float(score) for member, score in scores.items()}
    info = pair_up(server.call("XINFO", "STREAM", key, "FULL", "COUNT", 0))
    # XCLAIM limits a delivery time to the server's clock.
    seconds, microseconds = map(int, server.call("TIME"))
    now_ms = seconds * 1000 + microseconds // 1000
    groups = {
        group[b"name"]: Group(
            group[b"last-delivered-id"],
            {pair_up(consumer)[b"name"] for consumer in group[b"consumers"]} - {b""},
            {item[0]: (item[1], min(item[2], now_ms), item[3]) for item in group[b"pending"]},
        )
        for group in map(pair_up, info[b"groups"])
    }
    return Stream(info[b"entries"], info[b"last-generated-id"], groups)


def parse_id(text):
    return tuple(map(int, text.split(b"-")))


def build_stream_commands(key, stream):
    """A pending ID without an entry gets one, which is deleted at the end."""
    entries = dict(stream.entries)
    deleted = {entry_id for group in stream.groups.values() for entry_id in group.pending} - set(entries)
    commands = [
        ("XGROUP", "CREATE", key, "temporary", 0, "MKSTREAM"),
        ("XGROUP", "DESTROY", key, "temporary"),
    ]
    for entry_id in sorted([*entries, *deleted], key=parse_id):
        commands.append(("XADD", key, entry_id, *entries.get(entry_id, ["f", "v"])))
    for name, group in stream.groups.items():
        commands.append(("XGROUP", "CREATE", key, name, group.last_id))
        commands += [
            ("XGROUP", "CREATECONSUMER", key, name, consumer) for consumer in sorted(group.consumers)
        ]
        for entry_id, (consumer, time_ms, count) in group.pending.items():
            options = ("TIME", time_ms, "RETRYCOUNT", count, "FORCE")
            commands.append(("XCLAIM", key, name, consumer, 0, entry_id, *options))
    commands += [("XDEL", key, entry_id) for entry_id in sorted(deleted)]
    return [*commands, ("XSETID", key, stream.last_id)]


def build_commands(kind, key, value):
    if kind == "list":
        return [("RPUSH", key, *value)]
    if kind == "set":
        return [("SADD", key, *sorted(value))]
    if kind == "zset":
        return [("ZADD", key, *(word for member, score in value.items() for word in (repr(score), member)))]
    return build_stream_commands(key, value)


def generate_stream(generator, count):
    ids = [b"%d-%d" % (n // 3 * 1000 + 1, n % 3 * 2**62) for n in range(count)]
    names = [generator.text(), b"f"]
    entries = [
        [entry_id, [generator.choice(names), generator.text()] * generator.randint(1, 2)]
        for entry_id in ids
        if generator.random() < 0.7
    ]
    groups = {}
    for _ in range(generator.randrange(3)):
        consumers = [generator.text() or b"c" for _ in range(2)]
        pending = {
            entry_id: (generator.choice(consumers), generator.randrange(1000), generator.randrange(3))
            for entry_id in generator.sample(ids, min(count, generator.randrange(5)))
        }
        groups[generator.text()] = Group(generator.choice([b"0-0", *ids]), set(consumers), pending)
    return Stream(entries, generator.choice([ids[-1], b"99999999999-5"]), groups)


def generate(generator, kind, count):
    if kind == "stream":
        return generate_stream(generator, count)
    members = [generator.text() if generator.random() < 0.5 else b"m%d" % n for n in range(count)]
    if generator.random() < 0.3:
        members = [b"%d" % generator.randint(-70000, 70000) for _ in members]
    if kind == "zset":
        scores = [0.0, 1.0, -2.5, 1e300, float("inf"), float("-inf"), 2.0**63]
        return {
            member: generator.choice([generator.random(), generator.choice(scores)]) for member in members
        }
    return members if kind == "list" else set(members)
