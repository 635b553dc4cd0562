"""usage: salvage.py CHECK FIRST_SEED COUNT

Checks what --salvage recovers from a damaged dump in each format.
"""

import json
import sys

import resp
from content import CLOCK_MS, NOW
from generate import run_seeds
from samples import FORMATS
from tool import attempt, hashtool

RECORD_COUNT = 10000
DAMAGE_SIZE = 64


def create_commands(generator):
    kinds = generator.choice([["HSET"], ["SET"], ["HSET", "SET", "RPUSH", "SADD"]])
    for number in range(RECORD_COUNT):
        key, kind = f"user:{number}", generator.choice(kinds)
        text = generator.randbytes(generator.randint(1, 12)).hex()
        yield resp.encode(kind, key, *(["name", text, "id", number] if kind == "HSET" else [text]))
        if generator.random() < 0.2:
            yield resp.encode("PEXPIREAT", key, CLOCK_MS + 10**6)


def parse_records(text):
    return {record["_key"]: record for record in map(json.loads, text.splitlines())}


def check_zeroed_bytes(generator):
    """It keeps 99% of the records, invents none, and names the bytes that it skips."""
    commands = b"".join(create_commands(generator))
    expected = parse_records(hashtool(NOW, "-t", "jsonl", stdin=commands))
    for name in FORMATS:
        dump = hashtool(NOW, "-t", name, stdin=commands)
        for _ in range(3):
            offset = generator.randrange(100, len(dump) - DAMAGE_SIZE - 300)
            damaged = dump[:offset] + bytes(DAMAGE_SIZE) + dump[offset + DAMAGE_SIZE :]
            done = attempt(NOW, "--salvage", "-t", "jsonl", stdin=damaged)
            records = parse_records(done.stdout)
            context = (name, offset, done.stderr)
            assert done.returncode == 4 and b"skipped bytes" in done.stderr, context
            assert set(records) <= set(expected), context
            # A log has a key's TTL in a command of its own.
            changed_count = sum(record != expected[key] for key, record in records.items())
            assert changed_count <= (name in ("resp", "commands")), context
            assert len(records) >= 0.99 * RECORD_COUNT, context


if __name__ == "__main__":
    run_seeds(globals(), *sys.argv[1:])
