"""The benchmark's inputs, made from a seed. A real Redis writes each RDB file."""

import json
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from random import Random
from typing import BinaryIO

from resp import Word, encode
from server import Server

# The inputs' clock: so late that a server on the real one expires nothing.
FUTURE_MS = 4000000000000
DAY_MS = 86400000

NAMES = "Ada Grace Alan Edsger Barbara José Zoë Søren 李明 Мария Ken Dennis".split()
SURNAMES = ["Smith", "O'Neil", "Müller", "García", "Nguyen", '"Doc" Brown', "Kowalski"]
CITIES = ["Oslo", "São Paulo", "New York", "東京", "Zürich", "Cairo", "Lima", "Pune"]
WORDS = """the quick durable light steel cotton wireless compact premium outdoor kitchen
    with for and battery warranty colour size pack fits travel design quality new""".split()


def user(rng: Random, number: int) -> dict[str, Word]:
    name = rng.choice(NAMES)
    return {
        "id": number,
        "name": f"{name} {rng.choice(SURNAMES)}",
        "email": f"u{rng.getrandbits(28):x}@example.com",
        "age": rng.randint(13, 90),
        "city": rng.choice(CITIES),
        "password": f"{rng.getrandbits(128):032x}",
        "created": 1600000000 + rng.getrandbits(26),
        "visits": rng.getrandbits(rng.randint(1, 14)),
        "plan": rng.choice(["free", "free", "team", "enterprise"]),
        "token": f"{rng.getrandbits(64):016x}",
    }


def hset(key: str, fields: Mapping[str, Word]) -> bytes:
    return encode("HSET", key, *(word for pair in fields.items() for word in pair))


def users(rng: Random, scale: float) -> Iterable[bytes]:
    for number in range(int(1e6 * scale)):
        yield hset(f"user:{number}", user(rng, number))


def wide(rng: Random, scale: float) -> Iterable[bytes]:
    for key in range(10):
        for start in range(0, int(400000 * scale), 500):
            fields = {f"f{n}": f"{rng.getrandbits(48):012x}" for n in range(start, start + 500)}
            yield hset(f"wide:{key}", fields)


def sessions(rng: Random, scale: float) -> Iterable[bytes]:
    for _ in range(int(1e6 * scale)):
        key = f"session:{rng.getrandbits(64):016x}"
        yield hset(key, {
            "user": rng.getrandbits(20),
            "ip": f"10.{rng.getrandbits(8)}.{rng.getrandbits(8)}.{rng.getrandbits(8)}",
            "token": f"{rng.getrandbits(128):032x}",
            "code": rng.randint(100000, 999999),
        })
        for field in ("token", "code"):
            yield encode("HPEXPIREAT", key, FUTURE_MS + rng.randint(1, DAY_MS), "FIELDS", 1, field)


def products(rng: Random, scale: float) -> Iterable[bytes]:
    for number in range(int(300000 * scale)):
        yield hset(f"product:{number}", {
            "title": " ".join(rng.choices(WORDS, k=6)),
            "price": f"{rng.randint(1, 99999) / 100:.2f}",
            "description": " ".join(rng.choices(WORDS, k=55)),
            "specs": json.dumps({word: rng.getrandbits(6) for word in rng.sample(WORDS, 6)}),
        })


def batch(rng: Random, scale: float) -> Iterable[bytes]:
    for _ in range(int(3e6 * scale)):
        key, kind = f"user:{rng.randrange(int(1e6 * scale))}", rng.random()
        if kind < 0.35:
            yield encode("HINCRBY", key, "visits", rng.randint(1, 9))
        elif kind < 0.65:
            yield encode("HSET", key, "seen", 1700000000 + rng.getrandbits(24))
        elif kind < 0.85:
            yield encode("HGET", key, "email")
        elif kind < 0.95:
            yield encode("HDEL", key, "plan")
        else:
            when = FUTURE_MS + rng.randint(1, DAY_MS)
            yield encode("HPEXPIREAT", key, when, "FIELDS", 1, "token")


def touches(rng: Random, scale: float) -> Iterable[bytes]:
    """Changes one user in a hundred."""
    for _ in range(int(10000 * scale)):
        yield encode("HINCRBY", f"user:{rng.randrange(int(1e6 * scale))}", "visits", 1)


def distinct(rng: Random, scale: float) -> Iterable[bytes]:
    for number in range(int(500000 * scale)):
        yield hset(f"d:{number}", {f"{rng.getrandbits(40):x}": n for n in range(8)})


def blobs(rng: Random, scale: float) -> Iterable[bytes]:
    for number in range(max(1, int(150 * scale))):
        yield hset(f"blob:{number}", {"text": rng.randbytes(500000).hex()})


def binary(rng: Random, scale: float) -> Iterable[bytes]:
    for number in range(int(500000 * scale)):
        yield hset(f"b:{number}", {name: rng.randbytes(48) for name in "abcd"})


def mixed(rng: Random, scale: float) -> Iterable[bytes]:
    """Mostly other types, in 16 databases."""
    for db in range(16):
        yield encode("SELECT", db)
        for number in range(int(15000 * scale)):
            items = [f"{rng.getrandbits(40):x}" for _ in range(8)]
            yield encode("SET", f"s:{number}", items[0]) + encode("RPUSH", f"l:{number}", *items)
            yield encode("SADD", f"t:{number}", *items) + hset(f"h:{number}", {"a": items[1]})


def app(rng: Random, scale: float) -> Iterable[bytes]:
    """Users with the strings, lists, sets, sorted sets and stream that index them."""
    count = int(200000 * scale)
    for number in range(count):
        fields = user(rng, number)
        items = [rng.randrange(count * 5) for _ in range(rng.randint(20, 30))]
        yield hset(f"user:{number}", fields) + encode("SET", f"email:{fields['email']}", number)
        yield encode("RPUSH", f"feed:{number}", *(f"post:{item}" for item in items))
        yield encode("SADD", f"friends:{number}", *items)
        yield encode("ZADD", f"likes:{number}", *(word for item in items for word in (item % 977, f"p{item}")))
    for number in range(int(500000 * scale)):
        yield encode("ZADD", "board", rng.getrandbits(24) / 100, f"user:{number}")
        yield encode("SADD", "addresses", f"u{rng.getrandbits(28):x}@example.com")
    for number in range(int(300000 * scale)):
        yield encode("XADD", "events", f"{1700000000000 + number * 7}-0", "user", rng.randrange(count), "kind", "view")


def jobs(rng: Random, scale: float) -> Iterable[bytes]:
    """The log of a job queue."""
    yield encode("SELECT", 0)
    for number in range(int(3e6 * scale) // 10):
        key, queue = f"job:{number}", f"queue:{rng.randrange(8)}"
        yield hset(key, {"kind": rng.choice(WORDS), "owner": rng.getrandbits(20), "state": "new"})
        yield encode("LPUSH", queue, key) + encode("INCR", "submitted")
        yield encode("SADD", f"owners:{rng.randrange(1000)}", number)
        yield encode("ZADD", "delayed", 1700000000 + rng.getrandbits(20), key)
        yield encode("XADD", "audit", "MAXLEN", "=", 10000, f"{1700000000000 + number}-0", "job", number)
        yield encode("HINCRBY", f"job:{rng.randint(0, number)}", "attempts", 1)
        yield hset(f"job:{rng.randint(0, number)}", {"state": "done"})
        yield encode("RPOP", f"queue:{rng.randrange(9)}")
        yield encode("ZPOPMIN", "delayed") if rng.random() < 0.7 else encode("INCR", "polls")


def huge(rng: Random, scale: float) -> Iterable[bytes]:
    for start in range(0, int(1e6 * scale), 500):
        yield hset("huge", {f"f{n}": rng.getrandbits(30) for n in range(start, start + 500)})


def hdels(rng: Random, scale: float) -> Iterable[bytes]:
    for number in rng.sample(range(int(1e6 * scale)), int(1e6 * scale) - 1):
        yield encode("HDEL", "huge", f"f{number}")


def hrandfields(_: Random, scale: float) -> Iterable[bytes]:
    return [encode("HRANDFIELD", "huge")] * int(1e6 * scale)


def key_commands(rng: Random, scale: float) -> Iterable[bytes]:
    for _ in range(int(250000 * scale)):
        key = f"user:{rng.randrange(int(1e6 * scale))}"
        yield encode("COPY", key, "copy", "REPLACE") + encode("RENAME", "copy", key + "!")
        yield encode("PEXPIREAT", key + "!", FUTURE_MS + DAY_MS) + encode("HGETALL", key)


def clock_steps(_: Random, scale: float) -> Iterable[bytes]:
    steps = int(100000 * scale)
    return [encode("CLOCK", "ADVANCE", f"{DAY_MS // 2 // steps}ms")] * steps


class Inputs:
    """Makes each file on first use: inputs["users.rdb"] is its path."""

    def __init__(self, directory: Path, scale: float, seed: int) -> None:
        self.directory = Path(directory) / f"scale-{scale:g}-seed-{seed}"
        self.directory.mkdir(parents=True, exist_ok=True)
        self.scale, self.seed = scale, seed

    def __getitem__(self, name: str) -> Path:
        path = self.directory / name
        if not path.exists():
            with open(partial := path.with_name(name + ".partial"), "wb") as file:
                getattr(self, "write_" + path.suffix[1:])(path.stem, file)
            partial.rename(path)
        return path

    def write_resp(self, stem: str, file: BinaryIO) -> None:
        file.writelines(globals()[stem](Random(f"{self.seed} {stem}"), self.scale))

    write_aof = write_resp

    def write_rdb(self, stem: str, file: BinaryIO) -> None:
        """users+batch.rdb is what a server holds after both."""
        scripts = [self[part + ".resp"] for part in stem.split("+")]
        with Server(clock_ms=FUTURE_MS) as server:
            for script in scripts:
                with open(script, "rb") as commands:
                    server.pipe(commands)
            server.call("SAVE")
            subprocess.run(["cat", server.rdb_path], stdout=file, check=True)

    def people(self, count: float) -> Iterator[tuple[str, dict[str, str]]]:
        rng = Random(f"{self.seed} users")
        for number in range(max(1, int(count * self.scale))):
            yield f"user:{number}", {n: str(v) for n, v in user(rng, number).items()}

    def write_jsonl(self, _: str, file: BinaryIO) -> None:
        for key, fields in self.people(1e6):
            text = json.dumps({"_key": key, **fields}, ensure_ascii=False, separators=",:")
            file.write(text.encode() + b"\n")

    def write_csv(self, _: str, file: BinaryIO) -> None:
        for number, (_, fields) in enumerate(self.people(1e6)):
            cells = ['"' + v.replace('"', '""') + '"' if '"' in v else v for v in fields.values()]
            header = ",".join(fields) + "\n" if number == 0 else ""
            file.write((header + ",".join(cells) + "\n").encode())

    def write_json(self, stem: str, file: BinaryIO) -> None:
        people = dict(self.people({"small": 50000, "tiny": 3 / self.scale + 1e-6}[stem]))
        file.write(json.dumps(people, ensure_ascii=False, separators=",:").encode())

    def write_yaml(self, stem: str, file: BinaryIO) -> None:
        subprocess.run(["hashtool", self[stem + ".json"], "-t", "yaml"], stdout=file, check=True)

    def write_redis(self, stem: str, file: BinaryIO) -> None:
        """The same commands as text, one to a line."""
        for command in globals()[stem](Random(f"{self.seed} {stem}"), self.scale):
            file.write(b" ".join(command.split(b"\r\n")[2::2]) + b"\n")
