"""usage: faults.py io|allocations|signals|long_saves|checksums|tails

Makes saving fail in every way of that kind. Afterwards the destination must be
wholly old or wholly new, the status true, and no other file left. With
`checksums` and `tails` it is reading that fails, which must not let damage through.
"""

import itertools
import json
import os
import random
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import resp
from content import NOW
from tool import hashtool

HERE = Path("faults")
MARK = Path("struck")


class Trial:
    def __init__(self, users, source, destination, command):
        lines = "".join(f"HSET user:{n} name n{n} password p{n}\n" for n in range(users))
        HERE.mkdir(exist_ok=True)
        for path in HERE.iterdir():
            path.unlink()
        for name in {source, destination}:
            hashtool(NOW, "-o", HERE / name, stdin=lines.encode())
        self.destination = HERE / destination
        saving = ["-i"] if source == destination else ["-o", self.destination]
        self.argv = ["hashtool", NOW, HERE / source, *saving, *command.split()]
        self.names = sorted(os.listdir(HERE))
        self.old = self.destination.read_bytes()
        started = time.perf_counter()
        subprocess.run(self.argv, check=True, stdout=subprocess.DEVNULL)
        self.seconds = time.perf_counter() - started
        self.new = self.destination.read_bytes()
        assert self.new != self.old

    def start(self, **environment):
        self.destination.write_bytes(self.old)
        return subprocess.Popen(
            self.argv,
            env=os.environ | environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def is_new(self):
        assert sorted(os.listdir(HERE)) == self.names, os.listdir(HERE)
        assert not os.listdir(os.environ["TMPDIR"])
        contents = self.destination.read_bytes()
        assert contents in (self.old, self.new)
        return contents == self.new


def trials(users):
    streamed, loaded = "EACH * HDEL {} password", "HDEL user:1 password"
    yield Trial(users, "a.rdb", "a.rdb", streamed)
    yield Trial(users, "a.rdb.gz", "b.rdb", loaded)
    yield Trial(users, "a.yaml", "b.csv.zst", streamed)
    yield Trial(users, "a.jsonl.zst", "b.yaml.gz", loaded)


def fail_each_call(trial, library, **environment):
    for count in itertools.count():
        process = trial.start(
            LD_PRELOAD=f"{os.environ['BUILD_DIR']}/{library}",
            FAIL_AT=str(count + 1),
            FAIL_MARK=str(MARK),
            **environment,
        )
        said = process.communicate()[1]
        context = (trial.argv, count + 1, process.returncode, said)
        assert process.returncode in (0, 5) and bool(said) == bool(process.returncode), context
        assert trial.is_new() == (process.returncode == 0 or b"is in place" in said), context
        if not MARK.exists():
            assert count > 0
            return count
        MARK.rmdir()


def check_io():
    return sum(
        fail_each_call(trial, "fail_io.so", **environment)
        for trial in trials(8000)
        for environment in ({}, {"FAIL_NO_PROC": "1"})
    )


def read_with_each_fault(*args: str) -> Iterator[subprocess.CompletedProcess[bytes]]:
    library = os.environ["BUILD_DIR"] + "/fail_io.so"
    for count in itertools.count(1):
        failing = {"LD_PRELOAD": library, "FAIL_AT": str(count), "FAIL_MARK": str(MARK)}
        done = subprocess.run(["hashtool", *args], env=os.environ | failing, capture_output=True)
        if not MARK.exists():
            assert count > 1
            return
        MARK.rmdir()
        yield done


def check_checksums() -> int:
    """A large file is summed in blocks on the thread pool, for a pick and for a stream."""
    generator, struck = random.Random(1), 0
    values = [generator.randbytes(100000) for _ in range(90)]
    log = b"".join(resp.encode("HSET", n, "f", value) for n, value in enumerate(values))
    whole = hashtool(NOW, "-t", "rdb", stdin=log)
    assert len(whole) > 8 << 20
    changed = whole.replace(values[-1][:16], bytes(16))
    for dump, outcome in ((whole, (0, b"1\n")), (changed, (4, b""))):
        Path("long.rdb").write_bytes(dump)
        for command in ("HLEN 7", "EACH 7 HLEN {}"):
            for done in read_with_each_fault("long.rdb", "-r", *command.split()):
                is_reported = done.returncode == 5 and b"Input/output error" in done.stderr
                assert is_reported or (done.returncode, done.stdout) == outcome, done
                struck += 1
    return struck


def check_long_saves() -> int:
    """From 8 MiB, the thread pool syncs the file as it grows. No failure may get lost."""
    Path("long.json").write_text(json.dumps({n: {"f": "x" * 500000} for n in range(20)}))
    struck = 0
    for struck, done in enumerate(read_with_each_fault("long.json", "-o", "new.jsonl"), 1):
        assert done.returncode == 5 and b": cannot " in done.stderr, done
        assert Path("new.jsonl").exists() == (b"is in place" in done.stderr), done
        Path("new.jsonl").unlink(missing_ok=True)
    return struck


def check_tails() -> int:
    """Only its end shows that this file goes on with commands after the snapshot."""
    snapshot = hashtool(NOW, "-t", "rdb", stdin=b"HSET h f 1\n")
    Path("log").write_bytes(snapshot + resp.encode("HINCRBY", "h", "f", 1) * 10000)
    assert hashtool("log", "-r", "HGET", "h", "f") == b"10001\n"
    struck = 0
    for struck, done in enumerate(read_with_each_fault("log", "-r", "HGET", "h", "f"), 1):
        assert done.returncode == 5 or (done.returncode, done.stdout) == (0, b"10001\n"), done
    return struck


def check_allocations():
    return sum(fail_each_call(trial, "fail_alloc.so") for trial in trials(3))


def check_signals():
    named = {"FAIL_NO_PROC": "1", "LD_PRELOAD": os.environ["BUILD_DIR"] + "/fail_io.so"}
    ways = [(signal.SIGKILL, {}), (signal.SIGINT, {}), (signal.SIGINT, named), (signal.SIGTERM, named)]
    generator, struck = random.Random(1), 0
    for trial in trials(20000):
        for number, environment in ways * 4:
            process = trial.start(**environment)
            time.sleep(generator.random() * trial.seconds)
            process.send_signal(number)
            process.communicate()
            # Nothing can be done about SIGKILL between naming and renaming.
            for path in HERE.glob(".hashtool-*") if number == signal.SIGKILL else ():
                assert path.read_bytes() == trial.new
                path.unlink()
            assert process.returncode in (0, -number)
            assert trial.is_new() or process.returncode != 0
            struck += process.returncode != 0
    assert struck > 0
    return struck


if __name__ == "__main__":
    print(globals()["check_" + sys.argv[1]](), "faults")
