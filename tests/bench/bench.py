"""Times hashtool and a real peer in turn on each job, and prints a table."""

import argparse
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import jobs
from checks import Outcome
from inputs import Inputs
from server import TOOLS, program


def expand(command: str, inputs: Inputs) -> str:
    command = re.sub(r"\{([\w+]+\.\w+)\}", lambda found: str(inputs[found[1]]), command)
    return command.replace("OUT", str(inputs.directory / "saved"))


def warm(command: str) -> None:
    """Redis drops an RDB file from the page cache once it has loaded it."""
    paths = [word for word in shlex.split(command) if os.path.isfile(word)]
    subprocess.run(["cat", *paths], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)


def run_once(command: str, output: Path | str, wrapper: Sequence[Path | str] = ()) -> float:
    """Returns the wall time of a pipeline. The wrapper applies to its hashtool stage."""
    stages = [shlex.split(stage) for stage in re.split(r" \| (?=hashtool|cat|zstd)", command)]
    processes: list[subprocess.Popen[bytes]] = []
    with open(output, "wb") as stdout:
        started = time.perf_counter()
        for words in stages:
            process = subprocess.Popen(
                [*(wrapper if words[0] == "hashtool" else ()), *words],
                stdin=processes[-1].stdout if processes else subprocess.DEVNULL,
                stdout=stdout if words is stages[-1] else subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
            processes.append(process)
        errors = [process.stderr.read() for process in processes]
        statuses = [process.wait() for process in processes]
        seconds = time.perf_counter() - started
    assert statuses == [int("--diff" in words) for words in stages], errors
    return seconds


def peak_megabytes(command: str, output: Path) -> float:
    report = output.with_name("peak")
    run_once(command, output, ["time", "-q", "-f", "%M", "-o", report])
    return int(report.read_text()) * 1024 / 1e6


class RedisPeer:
    def __init__(self, job: jobs.Job, inputs: Inputs) -> None:
        self.job, self.inputs = job, inputs
        self.path = program("redis-8.8", "server")
        self.label = job.peer.label()

    def run(self) -> float:
        started = time.perf_counter()
        with self.job.peer.start(self.inputs) as server:
            self.job.peer.work(server, self.inputs)
            return time.perf_counter() - started

    def check(self, output: Path) -> str | None:
        with self.job.peer.start(self.inputs) as server:
            answer = self.job.peer.work(server, self.inputs)
            status = Path(f"/proc/{server.process.pid}/status").read_text()
            self.megabytes = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6
            return self.job.check(Outcome(self.inputs, output, server=server, answer=answer))


class ProgramPeer:
    def __init__(self, job: jobs.Job, inputs: Inputs) -> None:
        self.job, self.inputs = job, inputs
        is_installed = job.peer.name in ("cat", "hashtool")
        self.path = Path(shutil.which(job.peer.name)) if is_installed else TOOLS / "peers" / "bin" / job.peer.name
        self.label = job.peer.label or job.peer.name

    def run(self, output: Path | str = os.devnull) -> float:
        return run_once(f"{self.path} {expand(self.job.peer.command, self.inputs)}", output)

    def check(self, output: Path) -> str | None:
        self.run(theirs := output.with_name("peer-output"))
        return self.job.check(Outcome(self.inputs, output, peer_output=theirs))


def measure(job: jobs.Job, inputs: Inputs, runs: int) -> tuple[list[str], bool]:
    """Returns the cells of the job's row, and whether it met its goals."""
    peer = (RedisPeer if isinstance(job.peer, jobs.Redis) else ProgramPeer)(job, inputs)
    if not peer.path.exists():
        return [job.name, peer.label, *[""] * 5, "peer missing"], False
    command = expand(job.command, inputs)
    printed = inputs.directory / "printed"
    saved = re.search(r"-o (\S+)", command)
    megabytes = peak_megabytes(command, printed)
    note = peer.check(Path(saved[1]) if saved else printed)
    runs *= 50 if "tiny" in command else 1
    times = []
    for _ in range(runs):
        # The peer, too, has no old file to remove when it saves.
        if saved:
            Path(saved[1]).unlink()
        warm(command)
        peer_seconds = peer.run()
        warm(command)
        times.append((peer_seconds, run_once(command, os.devnull)))
    theirs, ours = map(statistics.median, zip(*times))
    limit = job.memory_share * peer.megabytes if job.memory_share else job.megabytes
    met = theirs / ours >= job.goal and (not limit or megabytes <= limit)
    return [
        job.name,
        peer.label,
        f"{theirs:.3g}",
        f"{ours:.3g}",
        f"{theirs / ours:.1f}",
        f"{job.goal:g}",
        f"{megabytes:.0f}" + (f" ({limit:.0f})" if limit else ""),
        "; ".join(filter(None, ["met" if met else "MISSED", note])),
    ], met


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression for names of jobs")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the inputs' sizes")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3, help="of which the median is taken")
    args = parser.parse_args()
    inputs = Inputs(Path(os.environ["BUILD_DIR"]) / "bench-data", args.scale, args.seed)
    print("| Job | Peer | Peer, s | hashtool, s | Ratio | Goal | Peak MB (goal) | Result |")
    print("|---|---|--:|--:|--:|--:|--:|---|")
    all_met = True
    for job in jobs.GOALS + jobs.SHAPES:
        if re.search(args.only, job.name, re.I):
            cells, met = measure(job, inputs, args.runs)
            print("| " + " | ".join(cells) + " |", flush=True)
            all_met &= met
    return not all_met


if __name__ == "__main__":
    sys.exit(main())
