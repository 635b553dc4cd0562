"""Random content, files that hold it, and running a check on one seed after another."""

import random
import sys
from typing import Any

import collection_values
from content import CLOCK_MS, NOW, Content, Key, as_commands
from samples import FORMATS
from tool import hashtool

AWKWARD = [
    text.encode()
    for text in """_key _KEY _db _db3:x _db0:x _string _opaque _payload _expires_at_ms
    _field_expires_at_ms _clock_ms _ttl _field_ttl _server _error _base64: _base64:QQ== _
    _list _zset _x true no ~ null 007 1.10 1e3 0x1F 1_000 12:30 .inf 2026-01-01 << = =1+1 +x -1 @a '=a
    '' ' " \\ , ; a,b # #x [a] {a} *a &a !a | > - --- ... ? : %a FIELDS HSET REDIS0011 sep=;
    名前 é 😀 0 -0 127 128 -4097 32768 2147483648 9223372036854775807 9223372036854775808""".split()
] + [b"", b" ", b" a ", b"a: b", b"a #b", b"\t", b"\n", b"\r\n", b"a\rb", b"\0", b"\x1b[2J"]
AWKWARD += [b"\x7f", b"\xff", b"\xc3", b"\xed\xa0\x80", b"x" * 64, b"y" * 65, b"ab " * 200]
AWKWARD += [c.encode() for c in "\x85\x9b\xa0\u2028\ufeff\uffff"]


class Generator(random.Random):
    """Random content, full of what formats tend to get wrong."""

    def text(self) -> bytes:
        kind = self.random()
        if kind < 0.1:
            return self.randbytes(self.randint(1, 40))
        return b"".join(self.choices(AWKWARD, k=1 if kind < 0.8 else 3))

    def deadline(self) -> int | None:
        later = self.choice([1, 1000, 60000, 3600000, 2**46 - 1 - CLOCK_MS])
        return CLOCK_MS + later if self.random() < 0.25 else None

    def key(self) -> Key:
        if self.random() < 0.15:
            return Key("string", self.deadline(), self.text())
        if self.random() < 0.3:
            kind = self.choice(collection_values.TYPES)
            return Key(kind, self.deadline(), collection_values.generate(self, kind, self.choice([1, 2, 5, 150])))
        timed = self.random() < 0.4
        fields = {
            self.text(): (self.text(), self.deadline() if timed else None)
            for _ in range(self.choice([1, 1, 2, 3, 5, 8, 50]))
        }
        return Key("hash", self.deadline(), fields)

    def content(self, most: int = 25) -> Content:
        count = self.randint(1, most)
        return {(self.choice([0, 0, 0, 3, 15]), self.text()): self.key() for _ in range(count)}

    def changed(self, content: Content) -> Content:
        """Other content that has much in common with this."""
        result = self.content(4)
        for name, key in self.sample(list(content.items()), len(content)):
            other, fate = self.key(), self.random()
            if fate < 0.3 and key.type == other.type == "hash":
                fields = {
                    field: self.choice([old, old, (old[0], self.deadline()), (self.text(), old[1])])
                    for field, old in self.sample(list(key.value.items()), len(key.value))[1:]
                }
                result[name] = key._replace(value=fields | other.value)
            elif fate < 0.5 and key.type in ("set", "zset"):
                added = collection_values.generate(self, key.type, 2)
                kept = sorted(key.value)[1:]
                kept = set(kept) if key.type == "set" else {member: key.value[member] for member in kept}
                result[name] = key._replace(value=kept | added)
            elif fate < 0.9:
                result[name] = self.choice([key, key, other, key._replace(deadline=self.deadline())])
        return result


def save(keys: Content, name: str, path: str) -> str:
    hashtool(NOW, "-n", "-q", "-f", "-", "-t", name, "-o", path, stdin=as_commands(keys))
    return path


def make_patch(generator: Generator, name: str) -> tuple[Content, Content, bytes]:
    old = generator.content()
    new = generator.changed(old)
    save(old, generator.choice(FORMATS), "old")
    save(new, generator.choice(FORMATS), "new")
    return old, new, hashtool(NOW, "--diff", "-t", name, "old", "new", statuses=(int(old != new),))


def run_seeds(checks: dict[str, Any], name: str, first: str, count: str) -> None:
    for seed in range(int(first), int(first) + int(count)):
        try:
            checks["check_" + name](Generator(seed))
        except Exception:
            print(f"with seed {seed}:", file=sys.stderr)
            raise
    print(f"{count} seeds hold")
