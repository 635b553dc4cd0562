"""Builds, byte by byte, the encodings that no sample dump has, and reads them.

These follow descriptions of the formats; no server has checked them.
"""

import struct

import content
from content import Key
from tool import attempt, hashtool

T = 4000000000456
PLAIN = {b"a": (b"1", None), b"bb": (b"xy", None)}
TIMED = {b"a": (b"1", T), b"bb": (b"xy", None)}


def length(number):
    return bytes([number]) if number < 64 else b"\x81" + struct.pack(">Q", number)


def strings(*texts):
    return b"".join(length(len(text)) + text for text in texts)


def listpack(*items):
    body = b""
    for item in items:
        entry = b"\xf4" + struct.pack("<q", item) if isinstance(item, int) else bytes([0x80 | len(item)]) + item
        body += entry + bytes([len(entry)])
    return strings(struct.pack("<IH", len(body) + 7, len(items)) + body + b"\xff")


def ziplist(*items):
    body, last = b"", b""
    for item in items:
        last = bytes([len(last)]) + strings(item)
        body += last
    return strings(struct.pack("<IIH", len(body) + 11, 10 + len(body) - len(last), len(items)) + body + b"\xff")


def dump(version, *parts):
    return b"REDIS%04d" % version + b"".join(parts) + b"\xff" + bytes(8 if version >= 5 else 0)


def key(kind, *parts):
    return bytes([kind]) + strings(b"k") + b"".join(parts)


TEMPLATE = b"\xf2" + length(7) + length(2) + strings(b"a", b"bb")
ZIPMAP = strings(b"\x02" + b"\x01a\x01\x021.." + b"\xfe\x02\0\0\0bb\x02\x00xy" + b"\xff")

HASHES = [
    (dump(2, key(9, ZIPMAP)), PLAIN),
    (dump(4, key(13, ziplist(b"a", b"1", b"bb", b"xy"))), PLAIN),
    (dump(12, key(22, length(2), length(T), strings(b"a", b"1"), length(0), strings(b"bb", b"xy"))), TIMED),
    (dump(12, key(23, listpack(b"a", 1, T, b"bb", b"xy", 0))), TIMED),
    (dump(15, TEMPLATE, key(30, listpack(7, 1, b"xy"))), PLAIN),
    (dump(15, TEMPLATE, key(32, length(7), strings(b"1", b"xy"))), PLAIN),
    (dump(15, key(29, length(0), listpack(b"a", b"bb"), listpack(0, 1, b"xy"))), PLAIN),
    (dump(15, key(31, length(1), length(2), strings(b"a", b"bb", b"1", b"xy"))), PLAIN),
]
for data, fields in HASHES:
    for read in (data, hashtool("-t", "rdb", stdin=data)):
        assert content.of_dump(stdin=read) == {(0, b"k"): Key("hash", None, fields)}, data

IN_SECONDS = dump(1, b"\xfd" + struct.pack("<i", 2000000000), key(0, strings(b"v")))
assert content.of_dump("--now=1", stdin=IN_SECONDS) == {(0, b"k"): Key("string", 2 * 10**12, b"v")}
assert content.of_dump(stdin=dump(9, key(4, length(0)))) == {}

DRAFT_FUNCTION = dump(10, b"\xf6" + strings(b"lib", b"lua") + length(1) + strings(b"about", b"code"))
assert b'"function:lib":"#!lua name=lib\\ncode"' in hashtool(stdin=DRAFT_FUNCTION)

# Each list is one value in several encodings, and differs from the others.
ALIKE = [
    [key(1, length(2), strings(b"1", b"2")), key(10, ziplist(b"1", b"2")), key(18, length(1), length(2), listpack(1, 2)),
     key(18, length(2), length(1), strings(b"1"), length(2), listpack(2))],
    [key(14, length(1), ziplist(b"2", b"1"))],
    [key(2, length(2), strings(b"2", b"1")), key(11, strings(struct.pack("<IIhh", 2, 2, 1, 2))), key(20, listpack(1, 2))],
    [key(3, length(2), strings(b"m", b"1.5", b"n"), b"\xfe"), key(12, ziplist(b"m", b"1.5", b"n", b"inf")),
     key(5, length(2), strings(b"n"), struct.pack("<d", float("inf")), strings(b"m"), struct.pack("<d", 1.5))],
    [key(17, listpack(b"m", b"1.25", b"n", b"inf"))],
]
for group in ALIKE:
    open("first.rdb", "wb").write(dump(11, group[0]))
    for other in sum(ALIKE, []):
        hashtool("--diff", "-q", "first.rdb", "-", stdin=dump(11, other), statuses=(int(other not in group),))

FAULTY = [
    (dump(15, key(32, length(7), strings(b"1"))), b"template"),
    (dump(15, TEMPLATE, TEMPLATE), b"template"),
    (dump(8, key(6, length(1))), b"module"),
    (dump(11, key(16, listpack(b"a", 1, b"a", 2))), b"occurs twice"),
    (dump(11, key(16, listpack(b"a"))), b"key 'k'"),
    (dump(12, key(23, listpack(b"a", 1, 2**50))), b"out of range"),
    (dump(9, b"\xfe" + length(2**31)), b"out of range"),
]
for data, cause in FAULTY:
    done = attempt(stdin=data)
    assert done.returncode == 4 and cause in done.stderr and b"byte offset" in done.stderr, (data, done)
