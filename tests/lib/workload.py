"""Random commands, valid and not, over a few keys and fields."""

import random
from collections.abc import Callable, Iterator, Sequence

from content import CLOCK_MS
from resp import Word

DATABASES = (0, 1, 15)
KEYS = [b"h1", b"h2", b"h3", b"s1", b"", b"k\x00\xff", b"a b"]
FIELDS = [b"a", b"b", b"c", b"d", b"", b"12", b"\xfe\r\n", b"n" * 65]
INTEGERS = """0 1 -1 2 3 7 100 -100 9223372036854775807 -9223372036854775808
    9223372036854775806 9223372036854775808 4611686018427387904 -0 +1 007 1.0""".split()
FLOATS = """7.1 2.0e2 10.50 0.1 -0.0 1e-20 1e30 1e4932 1e5000 inf -inf nan 0x10 .5 5.
    1e 5200 10.43 -3.25 1e-5000""".split() + [" 1", "1 ", "", "1\0"]
VALUES = ["v", "", "x" * 64, "y" * 65, "名", b"\x00\x80", "10", "-5", "2.5"]
GLOBS = ["*", "h?", "[a-c]", "[^a]*", "*1", "\\a", "", "[", "h[2-1]", "*\\", "[]", "**b"]
WORDS = """NX XX GT LT FNX FXX EX PX EXAT PXAT PERSIST KEEPTTL GET REPLACE DB MATCH
    COUNT TYPE NOVALUES WITHVALUES ABSTTL IFEQ IFNE ASYNC SYNC FIELDS junk""".split()
SHORT_FORMS = b"""HEXPIRE HPEXPIRE HEXPIREAT HPEXPIREAT HTTL HPTTL HEXPIRETIME
    HPEXPIRETIME HPERSIST""".split()
SETTINGS = [
    f"hash-max-{kind}-{limit}"
    for kind in ("listpack", "ziplist")
    for limit in ("entries", "value")
]


class Workload:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.clock_ms = CLOCK_MS

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def some(self, pool: Sequence[Word], most: int) -> list[Word]:
        return [self.pick(pool) for _ in range(self.random.randint(1, most))]

    def maybe(self, *choices: Sequence[Word]) -> list[Word]:
        return list(self.pick(choices)) if self.chance(0.4) else []

    def key(self) -> bytes:
        return self.pick(KEYS[:3] if self.chance(0.7) else KEYS)

    def value(self) -> Word:
        return self.pick(self.pick([VALUES, VALUES, INTEGERS, FLOATS]))

    def pairs(self) -> list[Word]:
        return [word for name in self.some(FIELDS, 4) for word in (name, self.value())]

    def fields(self) -> list[Word]:
        names = self.some(FIELDS, 3)
        return ["FIELDS", len(names), *names]

    def time(self, unit: str) -> Word:
        if self.chance(0.1):
            edges = [2**46 - 1, 2**46, 2**48, 2**46 // 1000, 2**63 // 1000]
            return self.pick(INTEGERS + edges + [2**46 - 1 - self.clock_ms])
        ms = self.pick([0, 1, 499, 500, 1000, 1500, 2000, 10000, 60000, 10**7, -1000])
        ms += self.clock_ms if unit.endswith("AT") else 0
        return ms if unit.startswith("P") else ms // 1000

    def timing(self, *others: Word) -> Sequence[Word]:
        unit = self.pick(["EX", "PX", "EXAT", "PXAT"])
        return self.pick([[], [unit, self.time(unit)], [unit, self.time(unit)], others])

    def shuffled(self, *groups: Sequence[Word]) -> list[Word]:
        groups = list(groups)
        if self.chance(0.2):
            self.random.shuffle(groups)
        return [word for group in groups for word in group]

    def hash_write(self) -> list[Word]:
        key, field, pairs = self.key(), self.pick(FIELDS), self.pairs()
        setting = ["FIELDS", len(pairs) // 2, *pairs]
        condition = self.maybe(["FNX"], ["FXX"])
        return self.pick([
            ["HSET", key, *pairs],
            ["HSET", key, *pairs],
            ["HMSET", key, *pairs],
            ["HSETNX", key, field, self.value()],
            ["HDEL", key, *self.some(FIELDS, 3)],
            ["HINCRBY", key, field, self.pick(INTEGERS)],
            ["HINCRBYFLOAT", key, field, self.pick(FLOATS + INTEGERS)],
            ["HGETDEL", key, *self.fields()],
            ["HGETEX", key, *self.shuffled(self.timing("PERSIST"), self.fields())],
            ["HSETEX", key, *self.shuffled(condition, self.timing("KEEPTTL"), setting)],
        ])

    def scan_options(self, *last: Sequence[Word]) -> list[Word]:
        count = self.maybe(["COUNT", 0], ["COUNT", "x"], ["COUNT", 2000])
        match = self.maybe(["MATCH", self.pick(GLOBS)])
        return self.shuffled(["COUNT", 1000], count, match, self.maybe(*last))

    def hash_read(self) -> list[Word]:
        key = self.key()
        count = self.pick([0, 1, 3, -3, 100, "x", -(2**63), 2**62, 2**63 - 1])
        return self.pick([
            [self.pick(["HGET", "HSTRLEN", "HEXISTS"]), key, self.pick(FIELDS)],
            [self.pick(["HGETALL", "HKEYS", "HVALS", "HLEN"]), key],
            ["HMGET", key, *self.some(FIELDS, 3)],
            ["HSCAN", key, self.pick([0, 0, 0, "x"]), *self.scan_options(["NOVALUES"])],
            ["HRANDFIELD", key, *self.maybe([count], [count, "WITHVALUES"])],
            ["OBJECT", "ENCODING", key],
        ])

    def expiry(self) -> list[Word]:
        name = self.pick(["EXPIRE", "PEXPIRE", "EXPIREAT", "PEXPIREAT"])
        query = self.pick(["TTL", "PTTL", "EXPIRETIME", "PEXPIRETIME", "PERSIST"])
        when = self.maybe(["NX"], ["XX"], ["GT"], ["LT"], ["XX", "GT"], ["NX", "LT"])
        start = [self.key(), self.time(name)]
        return self.pick([
            ["H" + name, *start, *self.shuffled(when, self.fields())],
            ["H" + name, *start, *self.shuffled(when, self.fields())],
            ["H" + query, self.key(), *self.fields()],
            [name, *start, *when],
            [query, self.key()],
        ])

    def keyspace(self) -> list[Word]:
        key, db = self.key(), self.pick([*DATABASES, *DATABASES, 16, -1, "x"])
        return self.pick([
            [self.pick(["DEL", "UNLINK", "EXISTS", "EXISTS"]), *self.some(KEYS, 2)],
            ["TYPE", key],
            ["KEYS", self.pick(GLOBS)],
            ["SCAN", 0, *self.scan_options(["TYPE", "hash"], ["TYPE", "STRING"])],
            [self.pick(["DBSIZE", "RANDOMKEY", "TIME", "PING"])],
            [self.pick(["RENAME", "RENAMENX"]), key, self.key()],
            ["COPY", key, self.key(), *self.maybe(["DB", db]), *self.maybe(["REPLACE"])],
            ["MOVE", key, db],
        ])

    def string(self) -> list[Word]:
        key = self.pick([b"s1", b"s1", self.key()])
        when = self.maybe(["NX"], ["XX"], ["IFEQ", self.value()], ["IFNE", self.value()])
        options = self.shuffled(when, self.maybe(["GET"]), self.timing("KEEPTTL"))
        return self.pick([
            ["SET", key, self.value(), *options],
            [self.pick(["GET", "INCR", "DECR"]), key],
            [self.pick(["INCRBY", "DECRBY"]), key, self.pick(INTEGERS)],
        ])

    def session(self) -> list[Word]:
        db = self.pick([*DATABASES, 0, 0, 0, 16, "x"])
        limit = self.pick([0, 2, 64, 512, 512, "1k", -1, "x"])
        return self.pick([
            ["SELECT", db],
            ["SWAPDB", db, self.pick(DATABASES)],
            [self.pick(["FLUSHDB", "FLUSHALL"]), *self.maybe(["ASYNC"], ["junk"])],
            ["CONFIG", "SET", self.pick(SETTINGS), limit],
            ["CONFIG", "GET", self.pick(SETTINGS + ["hash-max-*"])],
            [self.pick(["ECHO", "PING", "NOSUCH"]), self.value()],
            [self.pick(["EXEC", "DISCARD"])],
        ])

    def spoil(self, words: list[Word]) -> None:
        at = self.random.randint(1, len(words))
        other = self.pick(self.pick([WORDS, INTEGERS[:6]]))
        self.pick([
            lambda: words.insert(at, other),
            lambda: words.__setitem__(slice(at, at + 1), [other]),
            lambda: words.__delitem__(slice(at, at + 1)),
            lambda: words.__delitem__(slice(at, None)),
        ])()

    def command(self, families: Sequence[Callable[[], list[Word]]]) -> list[bytes]:
        words = self.pick(families)()
        # Cursors, settings and database numbers are not alike in the two.
        if words[0] not in ("SCAN", "HSCAN", "CONFIG", "SELECT", "SWAPDB", "MOVE", "COPY", "SSCAN", "ZSCAN", "SPOP", "SORT", "SORT_RO"):
            if self.chance(0.15):
                self.spoil(words)
        if self.chance(0.1):
            words = [word.lower() if isinstance(word, str) else word for word in words]
        words = [w if isinstance(w, bytes) else str(w).encode() for w in words]
        is_short_form = words[0].upper() in SHORT_FORMS and not any(
            word.upper() == b"FIELDS" for word in words[2:]
        )
        return self.command(families) if is_short_form else words

    def commands(self, count: int) -> Iterator[list[bytes]]:
        writes = [self.hash_write] * 6 + [self.expiry] * 5 + [self.string] * 2
        anything = writes + [self.hash_read] * 4 + [self.keyspace] * 2 + [self.session]
        for _ in range(count):
            if self.chance(0.01):
                step = self.pick([1, 499, 500, 1000, 1500, 10000])
                self.clock_ms += step
                yield [b"CLOCK", b"ADVANCE", b"%dms" % step]
            elif self.chance(0.01):
                yield [b"MULTI"]
                for _ in range(self.random.randint(0, 3)):
                    yield [b"MULTI"] if self.chance(0.05) else self.command(writes)
                yield [self.pick([b"EXEC", b"EXEC", b"EXEC", b"DISCARD"])]
            else:
                yield self.command(anything)
