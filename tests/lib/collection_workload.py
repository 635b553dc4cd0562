"""Random commands, valid and not, on strings, lists, sets, sorted sets and streams."""

import struct
import sys
from pathlib import Path

import resp
from workload import FLOATS, GLOBS, INTEGERS, Workload

KEYS = {
    "string": [b"s1", b"s2", b"s3"],
    "hll": [b"p1", b"p2", b"p3"],
    "list": [b"l1", b"l2", b"l3"],
    "set": [b"t1", b"t2", b"t3"],
    "zset": [b"z1", b"z2", b"z3"],
    "stream": [b"x1", b"x2"],
}
# Its scores are all equal, as ranges of members need.
LEX_KEY = b"lex"
ALL_KEYS = [key for keys in KEYS.values() for key in keys]
MEMBERS = ["a", "b", "c", "", "1", "2", "-7", "70000", "007", b"\xff\x00", "m" * 70]
SCORES = [
    "0",
    "1",
    "2",
    "2",
    "-1",
    "1.5",
    "0.1",
    "1e22",
    "1e-7",
    "inf",
    "-inf",
    "+inf",
    "3.0e3",
    ".5",
    "9007199254740993",
]
BAD_SCORES = ["nan", "", " 1", "1e999", "1e-999", "0x10", "x", "infinity"]
TRIMS = [["MAXLEN"], ["MAXLEN", "="], ["MINID"], ["MINID", "="]]


class CollectionWorkload(Workload):
    """With `is_large`, values outgrow the compact encodings."""

    def __init__(self, seed, is_large=False):
        super().__init__(seed)
        self.is_large = is_large
        self.next_ms = 1

    def pick_key(self, kind):
        return self.pick(ALL_KEYS if self.chance(0.02) else KEYS[kind])

    def pick_keys(self, kind):
        return [self.pick_key(kind) for _ in range(self.random.randint(1, 3))]

    def pick_member(self):
        if self.is_large and self.chance(0.9):
            number = self.random.randrange(1500)
            return self.pick([number, number, f"m{number}", "w" * number * 3])
        return self.pick(MEMBERS)

    def pick_members(self):
        return [self.pick_member() for _ in range(self.random.randint(1, 80 if self.is_large else 4))]

    def pick_index(self):
        if self.chance(0.05):
            return self.pick(INTEGERS)
        return self.random.randint(-300, 300) if self.is_large else self.random.randint(-6, 6)

    def pick_score(self):
        if self.chance(0.03):
            return self.pick(BAD_SCORES)
        if self.chance(0.3):
            any_double = struct.unpack("d", self.random.randbytes(8))[0]
            return repr(self.pick([any_double, self.random.random(), round(self.random.uniform(1, 1e4), 3)]))
        return self.pick(SCORES)

    def pick_score_bound(self):
        return self.pick(["", "", "("]) + self.pick_score()

    def pick_lex_bound(self):
        return self.pick(["-", "+", "[a", "(a", "[c", "(c", "[", "(1", "[m5", "a", "+x"])

    def pick_limit(self):
        return self.maybe(["LIMIT", self.pick_index(), self.pick_index()])

    def create_string_command(self):
        key, other, index = self.pick_key("string"), self.pick_key("string"), self.pick_index
        value = self.pick([self.value(), "ohmytext", "mynewtext"])
        bounds = [self.maybe([name, self.pick(INTEGERS)]) for name in ("LBOUND", "UBOUND")]
        increment = self.maybe(["BYINT", self.pick(INTEGERS)], ["BYFLOAT", self.pick(FLOATS)])
        flags = [self.maybe([name]) for name in ("SATURATE", "ENX")]
        condition = self.maybe(["IFEQ", value], ["IFNE", value], ["IFDEQ", "0" * 16], ["IFDNE", "0"])
        # Redis keeps what MSETEX sets through its last millisecond.
        ttl = self.maybe(["EX", 100], ["PX", 0], ["KEEPTTL"], ["EXAT", 2**40])
        lcs_options = [self.maybe(["IDX"], ["LEN"]), self.maybe(["MINMATCHLEN", 2], ["WITHMATCHLEN"])]
        return self.pick(
            [
                [self.pick(["GETDEL", "STRLEN", "DIGEST", "GET", "INCR"]), key],
                [self.pick(["GETSET", "SETNX", "APPEND", "SET"]), key, value],
                [self.pick(["MSET", "MSETNX"]), key, value, other, self.value()],
                ["MSETEX", 2, key, value, other, 1, *self.maybe(["NX"], ["XX"]), *ttl],
                ["MGET", *self.pick_keys("string")],
                ["GETEX", key, *self.timing("PERSIST")],
                ["SETEX", key, self.time("EX"), value],
                ["PSETEX", key, self.time("PX"), value],
                [self.pick(["GETRANGE", "SUBSTR"]), key, index(), index()],
                ["SETRANGE", key, self.pick([0, 3, 20, -1, 2**29]), value],
                ["INCRBYFLOAT", key, self.pick(FLOATS)],
                ["INCREX", key, *self.shuffled(increment, *bounds, *flags, self.timing("PERSIST"))],
                ["DELEX", key, *condition],
                ["LCS", key, other, *self.shuffled(*lcs_options)],
            ]
        )

    def pick_bitfield_action(self):
        field = [
            self.pick(["u1", "u4", "i5", "u8", "i8", "i16", "u63", "i64", "u64", "x"]),
            self.pick([0, 3, 17, "#2", -1]),
        ]
        operand = self.pick([1, -1, 100, -200, 2**40, 2**63 - 1])
        overflow = ["OVERFLOW", self.pick(["WRAP", "SAT", "FAIL"])]
        return self.pick([["GET", *field], ["SET", *field, operand], ["INCRBY", *field, operand], overflow])

    def create_bit_command(self):
        key, index = self.pick_key("string"), self.pick_index
        ranges = [[], [index()], [index(), index()], [index(), index(), self.pick(["BIT", "BYTE"])]]
        operation = self.pick(["AND", "OR", "XOR", "NOT", "DIFF", "DIFF1", "ANDOR", "ONE"])
        actions = [word for _ in range(self.random.randint(0, 3)) for word in self.pick_bitfield_action()]
        return self.pick(
            [
                ["SETBIT", key, self.pick([0, 7, 9, 200, -1, 2**32]), self.pick([0, 1, 1, 2])],
                ["GETBIT", key, index()],
                ["BITCOUNT", key, *self.pick(ranges)],
                ["BITPOS", key, self.pick([0, 1, 0, 1, 2]), *self.pick(ranges)],
                ["BITOP", operation, key, *self.pick_keys("string")],
                [self.pick(["BITFIELD", "BITFIELD", "BITFIELD_RO"]), key, *actions],
            ]
        )

    def create_hll_command(self):
        key = self.pick_key("hll")
        elements = [self.random.randrange(10**6) for _ in range(self.pick([0, 1, 5, 200]))]
        return self.pick(
            [
                ["PFADD", key, *elements],
                ["PFADD", key, *self.pick_members()],
                [self.pick(["PFCOUNT", "PFMERGE"]), *self.pick_keys("hll")],
                [self.pick(["GET", "GET", "DEL"]), key],
            ]
        )

    def create_list_command(self):
        key, member, index = self.pick_key("list"), self.pick_member(), self.pick_index
        sides = [self.pick(["LEFT", "RIGHT"]) for _ in range(2)]
        keys = self.pick_keys("list")
        search = [self.maybe([name, self.random.randint(-2, 4)]) for name in ("RANK", "COUNT", "MAXLEN")]
        return self.pick(
            [
                [self.pick(["LPUSH", "RPUSH", "LPUSHX", "RPUSHX"]), key, *self.pick_members()],
                [self.pick(["LPUSH", "RPUSH"]), key, *self.pick_members()],
                [self.pick(["LPOP", "RPOP"]), key, *self.maybe([index()])],
                ["LMPOP", len(keys), *keys, sides[0], *self.maybe(["COUNT", index()])],
                self.pick([["LMOVE", key, keys[0], *sides], ["RPOPLPUSH", key, keys[0]]]),
                self.pick(
                    [
                        ["LLEN", key],
                        ["LINDEX", key, index()],
                        ["LSET", key, self.random.randint(-9, 9), member],
                    ]
                ),
                [self.pick(["LRANGE", "LRANGE", "LTRIM"]), key, index(), self.pick([-1, -2, index()])],
                ["LPOS", key, member, *self.shuffled(*search)],
                ["LINSERT", key, self.pick(["BEFORE", "AFTER"]), member, self.pick_member()],
                ["LREM", key, index(), member],
            ]
        )

    def create_sort_command(self):
        kind = self.pick(["list", "set", "zset"])
        # Nothing orders the members of a set that is not sorted, or ties under ALPHA with BY.
        by = self.pick([["ALPHA"], ["ALPHA"], [], ["BY", "s*"], ["BY", "h*->a"], ["BY", "no"]])
        by = ["ALPHA"] if kind == "set" and by == ["BY", "no"] else by
        gets = [self.maybe(["GET", pattern]) for pattern in ("#", "s*", "h*->a")]
        store = self.maybe(["STORE", self.pick(KEYS["list"])])
        options = self.shuffled(by, self.pick_limit(), *gets, self.maybe(["DESC"], ["ASC"]), store)
        return [self.pick(["SORT", "SORT", "SORT_RO"]), self.pick(KEYS[kind]), *options]

    def create_set_command(self):
        key, keys = self.pick_key("set"), self.pick_keys("set")
        operation = self.pick(["SUNION", "SINTER", "SDIFF"])
        return self.pick(
            [
                [self.pick(["SADD", "SADD", "SREM", "SMISMEMBER"]), key, *self.pick_members()],
                ["SADD", key, *self.pick_members()],
                ["SMOVE", key, keys[0], self.pick_member()],
                self.pick([["SPOP", key, self.pick([0, -1, 10**6])], ["SCARD", key], ["SMEMBERS", key]]),
                self.pick([["SRANDMEMBER", key, *self.maybe([3], [-3])], ["SISMEMBER", key, "a"]]),
                ["SSCAN", key, 0, "COUNT", 10**6, *self.maybe(["MATCH", self.pick(GLOBS)])],
                self.pick([[operation, *keys], [operation + "STORE", key, *keys]]),
                ["SINTERCARD", len(keys), *keys, *self.maybe(["LIMIT", self.pick_index()])],
            ]
        )

    def create_zset_range_command(self):
        key, index, scores = self.pick_key("zset"), self.pick_index, self.maybe(["WITHSCORES"])
        by_score = [self.pick_score_bound(), self.pick_score_bound()]
        by_lex = [self.pick_lex_bound(), self.pick_lex_bound()]
        general = self.pick(
            [[key, index(), index()], [key, *by_score, "BYSCORE"], [LEX_KEY, *by_lex, "BYLEX"]]
        )
        general += [*self.maybe(["REV"]), *self.pick_limit()]
        return self.pick(
            [
                ["ZRANGE", *general, *scores],
                ["ZRANGE", key, 0, -1, "WITHSCORES"],
                ["ZRANGESTORE", self.pick_key("zset"), *general],
                [self.pick(["ZREVRANGE", "ZREMRANGEBYRANK"]), key, index(), index(), *scores],
                [
                    self.pick(["ZRANGEBYSCORE", "ZREVRANGEBYSCORE"]),
                    key,
                    *by_score,
                    *scores,
                    *self.pick_limit(),
                ],
                [self.pick(["ZRANGEBYLEX", "ZREVRANGEBYLEX"]), LEX_KEY, *by_lex, *self.pick_limit()],
                [self.pick(["ZCOUNT", "ZCOUNT", "ZREMRANGEBYSCORE"]), key, *by_score],
                [self.pick(["ZLEXCOUNT", "ZREMRANGEBYLEX"]), LEX_KEY, *by_lex],
            ]
        )

    def create_zset_command(self):
        key, member = self.pick_key("zset"), self.pick_member()
        keys = [self.pick_key(self.pick(["zset", "zset", "set"])) for _ in range(self.random.randint(1, 3))]
        flags = [name for name in ("NX", "XX", "GT", "LT", "CH", "INCR") if self.chance(0.1)]
        pairs = [word for name in self.pick_members() for word in (self.pick(SCORES), name)]
        # With a negative weight, a score of 0 would become -0, which only a skiplist keeps.
        weights = self.maybe(["WEIGHTS", *(self.pick([0.5, 1, 2, "inf", "x"]) for _ in keys)])
        aggregate = self.maybe(["AGGREGATE", self.pick(["SUM", "MIN", "MAX", "COUNT"])])
        operation, operands = self.pick(["ZUNION", "ZINTER", "ZDIFF"]), [len(keys), *keys]
        return self.pick(
            [
                ["ZADD", key, *flags, *pairs],
                ["ZADD", key, *flags, self.pick_score(), member],
                ["ZINCRBY", key, self.pick_score(), member],
                [self.pick(["ZREM", "ZMSCORE"]), key, *self.pick_members()],
                [self.pick(["ZPOPMIN", "ZPOPMAX"]), key, *self.maybe([self.pick_index()])],
                ["ZMPOP", *operands, self.pick(["MIN", "MAX"]), *self.maybe(["COUNT", 2])],
                self.pick([["ZCARD", key], ["ZSCORE", key, member], ["ZSCAN", key, 0, "COUNT", 10**6]]),
                ["ZRANDMEMBER", key, *self.maybe([3], [-3], [2, "WITHSCORES"])],
                [self.pick(["ZRANK", "ZREVRANK"]), key, member, *self.maybe(["WITHSCORE"])],
                [operation, *operands, *weights, *aggregate, *self.maybe(["WITHSCORES"])],
                [operation + "STORE", key, *operands, *weights, *aggregate],
                ["ZINTERCARD", *operands, *self.maybe(["LIMIT", self.pick_index()])],
            ]
        )

    def pick_id(self):
        if self.chance(0.03):
            return self.pick(["0", "-", "+", "x", "1-x", "-1", f"{2**64 - 1}-{2**64 - 1}"])
        ms = max(1, self.next_ms - self.random.randrange(400 if self.is_large else 12))
        return self.pick([ms, f"{ms}-0", f"{ms}-0", f"{ms}-1"])

    def pick_trim(self):
        words = self.pick(TRIMS)
        threshold = (
            self.pick_id() if words[0] == "MINID" else self.pick([3, 10, 50]) * (1 + 9 * self.is_large)
        )
        return [*words, threshold, *(["LIMIT", self.pick([0, 150])] if self.chance(0.1) else [])]

    def pick_policy(self):
        return self.maybe(["KEEPREF"], ["DELREF"], ["ACKED"])

    def create_xadd_command(self):
        self.next_ms += self.random.randrange(2)
        entry_id = self.pick([self.next_ms, f"{self.next_ms}-*", f"{self.next_ms}-*", self.pick_id()])
        entry_id = self.next_ms if str(entry_id).startswith(str(2**64 - 1)) else entry_id
        options = [self.maybe(["NOMKSTREAM"]), self.pick_trim() if self.chance(0.1) else []]
        fields = self.pick([["f", self.pick(MEMBERS[:6])], ["f", 1], ["a", "", "b", b"\xff"]])
        return [
            "XADD",
            self.pick_key("stream"),
            *self.shuffled(*options, self.pick_policy()),
            entry_id,
            *fields,
        ]

    def create_stream_command(self):
        key, group, consumer = self.pick_key("stream"), self.pick(["g", "h"]), self.pick(["c", "d"])
        ids = [self.pick_id() for _ in range(self.random.randint(1, 3))]
        bounds = [self.pick(["-", "+", self.pick_id(), f"({self.pick_id()}"]) for _ in range(2)]
        position = [self.pick(["$", 0, ids[0]]), *self.maybe(["ENTRIESREAD", self.pick([-2, -1, 1])])]
        claim = [["FORCE"], self.maybe(["JUSTID"]), self.maybe(["RETRYCOUNT", 3], ["IDLE", 500], ["TIME", 9])]
        mode = self.pick(["SILENT", "FAIL", "FATAL"])
        counters = self.maybe(["ENTRIESADDED", self.pick([0, 10**4])], ["MAXDELETEDID", 1])
        return self.pick(
            [
                ["XTRIM", key, *self.pick_trim(), *self.pick_policy()],
                [self.pick(["XRANGE", "XREVRANGE"]), key, *bounds, *self.maybe(["COUNT", self.pick_index()])],
                self.pick([["XLEN", key], ["XDEL", key, *ids], ["XSETID", key, self.next_ms, *counters]]),
                ["XDELEX", key, *self.shuffled(self.pick_policy(), ["IDS", len(ids), *ids])],
                ["XACKDEL", key, group, *self.pick_policy(), "IDS", len(ids), *ids],
                ["XACK", key, group, *ids],
                ["XNACK", key, group, mode, "IDS", len(ids), *ids, *self.maybe(["FORCE"], ["RETRYCOUNT", 2])],
                ["XCLAIM", key, group, consumer, self.pick([0, 0, 100]), *ids, *self.shuffled(*claim)],
                ["XGROUP", "CREATE", key, group, *position, *self.maybe(["MKSTREAM"])],
                self.pick(
                    [
                        ["XGROUP", "SETID", key, group, *position],
                        ["XGROUP", self.pick(["CREATECONSUMER", "DELCONSUMER"]), key, group, consumer],
                        ["XGROUP", "DESTROY", key, group],
                        [
                            "XCFGSET",
                            key,
                            self.pick(["IDMP-DURATION", "IDMP-MAXSIZE"]),
                            self.pick([0, 2, 500]),
                        ],
                        ["XIDMPRECORD", key, "p", self.pick([ids[0], ""]), ids[0]],
                    ]
                ),
            ]
        )

    def create_key_command(self):
        kind = self.pick(list(KEYS))
        key, other = self.pick(KEYS[kind]), self.pick(KEYS[kind])
        return self.pick(
            [
                [self.pick(["TYPE", "EXISTS", "PTTL"]), key],
                self.pick([["RENAME", key, other], ["COPY", key, other, "REPLACE"], ["DEL", key]]),
                ["PEXPIRE", key, 10**7],
                ["HSET", self.pick(["h1", "h2"]), "a", self.pick(["3", "-1"])],
            ]
        )

    def commands(self, count):
        families = [
            *[self.create_string_command, self.create_list_command, self.create_set_command] * 3,
            *[self.create_zset_command, self.create_stream_command, self.create_xadd_command] * 3,
            *[self.create_bit_command, self.create_zset_range_command] * 2,
            *[self.create_hll_command, self.create_sort_command, self.create_key_command],
        ]
        for _ in range(count):
            if self.chance(0.02):
                yield [b"ZADD", LEX_KEY, b"0", self.pick([b"a", b"b", b"c", b"1"])]
            else:
                yield self.command(families)


if __name__ == "__main__":
    # Writes short scripts into the given directory, as seeds for the fuzzer.
    for seed in range(100):
        script = b"".join(resp.encode(*words) for words in CollectionWorkload(seed).commands(30))
        (Path(sys.argv[1]) / f"seed-{seed}").write_bytes(script)
