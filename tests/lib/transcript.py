"""Holds hashtool's replies to those of Redis 8.8.

usage: transcript.py live PROTOCOL SEED COUNT         compare with a server
       transcript.py record PROTOCOL SEED COUNT FILE  save a server's replies
       transcript.py replay PROTOCOL FILE             compare with saved ones

WORKLOAD in the environment names the commands: hashes (the default), small or large collections.
A transcript is gzipped RESP: each command, then its reply.
"""

import gzip
import os
import sys

import resp
import workload
from collection_workload import CollectionWorkload
from content import CLOCK_MS, NOW
from server import Server
from tool import hashtool

# A command, and the bytes of its reply.
Exchange = tuple[list[bytes], bytes]


def advance(server: Server, clock_ms: int, names: set[bytes]) -> None:
    """Redis keeps a key through its last millisecond, and until it is touched."""
    selected = server.call("CLIENT", "INFO").split(b" db=")[1].split()[0]
    server.set_clock(clock_ms + 1)
    for db in server.databases():
        server.call("SELECT", db)
        server.call("EXISTS", *names)
        for key in server.call("KEYS", "*"):
            server.call("HMGET", key, *names)
    server.set_clock(clock_ms)
    server.call("SELECT", selected)


def ask_server(protocol: str, seed: int, count: int) -> list[Exchange]:
    kind = os.environ.get("WORKLOAD", "hashes")
    source = workload.Workload(seed) if kind == "hashes" else CollectionWorkload(seed, kind == "large")
    exchanges = []
    with Server(clock_ms=CLOCK_MS) as server:
        names = set(workload.KEYS)
        server.call("DEBUG", "SET-ACTIVE-EXPIRE", 0)
        server.call("HELLO", protocol)
        for words in source.commands(count):
            if words[0] == b"CLOCK":
                advance(server, source.clock_ms, names)
                exchanges.append((words, b":%d\r\n" % source.clock_ms))
            else:
                names.update(words)
                exchanges.append((words, server.call_raw(*words)))
    return exchanges


def pairs_of(reply: resp.Reply) -> list[tuple[bytes, bytes]]:
    return sorted(reply.items() if isinstance(reply, dict) else zip(reply[::2], reply[1::2]))


def shape(reply: resp.Reply) -> object:
    return [shape(item) for item in reply] if isinstance(reply, list) else type(reply)


def essence(words: list[bytes], raw: bytes) -> object:
    """A reply's bytes or, where order or chance is no part of it, the rest."""
    name, reply = words[0].upper(), resp.decode(raw)
    if raw[:1] in b"+-":
        return raw
    if name in (b"HGETALL", b"CONFIG"):
        return raw[:1], pairs_of(reply)
    if name in (b"HKEYS", b"HVALS", b"KEYS", b"SMEMBERS", b"SPOP", b"SUNION", b"SINTER", b"SDIFF"):
        return raw[:1], sorted(reply or [])
    if name == b"ZSCAN":
        # How a score is spelled here depends on the history of the key's encoding.
        return reply[0], [(member, float(score)) for member, score in pairs_of(reply[1])]
    if name in (b"SCAN", b"HSCAN", b"SSCAN"):
        return reply[0], sorted(reply[1])
    if name in (b"HRANDFIELD", b"RANDOMKEY", b"SRANDMEMBER", b"ZRANDMEMBER"):
        return shape(reply)
    return raw


def compare(protocol: str, exchanges: list[Exchange]) -> None:
    script = b"".join(resp.encode(*words) for words, _ in exchanges)
    output = hashtool(
        *("-n", "-k", NOW, "-f", "-"),
        *("-t", "resp3" if protocol == "3" else "resp"),
        stdin=script,
        statuses=(3,),
    )
    replies = resp.split(output)
    for number, ((words, wanted), got) in enumerate(zip(exchanges, replies, strict=True)):
        if essence(words, got) != essence(words, wanted):
            for earlier, reply in exchanges[max(0, number - 200) : number]:
                if set(earlier[1:3]) & set(words[1:3]) & set(workload.KEYS):
                    print(earlier, reply[:80])
            sys.exit(f"command {number}: {words}\nRedis:    {wanted}\nhashtool: {got}")
    print(f"{len(exchanges)} replies agree")


def main(action: str, protocol: str, *args: str) -> None:
    if action == "replay":
        with gzip.open(args[0]) as file:
            items = resp.split(file.read())
        compare(protocol, list(zip(map(resp.decode, items[::2]), items[1::2])))
        return
    exchanges = ask_server(protocol, int(args[0]), int(args[1]))
    if action == "live":
        compare(protocol, exchanges)
        return
    with gzip.GzipFile(args[2], "wb", mtime=0) as file:
        file.writelines(resp.encode(*words) + reply for words, reply in exchanges)


if __name__ == "__main__":
    main(*sys.argv[1:])
