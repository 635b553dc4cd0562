"""A real Redis or Valkey, on a Unix socket of its own."""

import os
import shutil
import socket
import struct
import subprocess
import tempfile
import time
from pathlib import Path
from typing import BinaryIO

import resp

ROOT = Path(__file__).resolve().parents[2]
TOOLS = Path(os.environ.get("HASHTOOL_TOOLS", ROOT / ".tools"))


def program(server: str, name: str) -> Path:
    return TOOLS / server / "bin" / f"{server.split('-')[0]}-{name}"


class Server:
    """Use in a with statement. `clock_ms` freezes its clock; `rdb` or `aof` is loaded."""

    def __init__(
        self,
        name: str = "redis-8.8",
        rdb: bytes | Path | str | None = None,
        clock_ms: int | None = None,
        options: list[str] | None = None,
        aof: Path | None = None,
    ) -> None:
        self.name = name
        self.directory = Path(tempfile.mkdtemp(prefix="server."))
        self.socket_path = self.directory / "socket"
        self.rdb_path = self.directory / "dump.rdb"
        environment = dict(os.environ)
        if isinstance(rdb, bytes):
            self.rdb_path.write_bytes(rdb)
        elif rdb:
            self.rdb_path.symlink_to(Path(rdb).resolve())
        if aof:
            (self.directory / "appendonly.aof").symlink_to(aof.resolve())
            options = [*(options or []), "--appendonly", "yes"]
        if clock_ms is not None:
            (self.directory / "clock").touch()
            self.set_clock(clock_ms)
            environment["FROZEN_CLOCK"] = str(self.directory / "clock")
            environment["LD_PRELOAD"] = os.environ["BUILD_DIR"] + "/frozen_clock.so"
        debugging = [] if name == "redis-6.2" else ["--enable-debug-command", "yes"]
        self.process = subprocess.Popen(
            [program(name, "server"), "--port", "0", "--unixsocket", self.socket_path]
            + ["--dir", self.directory, "--save", "", "--logfile", "log", *debugging, *(options or [])],
            env=environment,
            stdin=subprocess.DEVNULL,
        )

    def __enter__(self) -> "Server":
        try:
            self._connect()
            while self.call("PING") != b"PONG":
                time.sleep(0.001)
        except BaseException as cause:
            log = (self.directory / "log").read_text(errors="replace")
            self.__exit__()
            raise RuntimeError(f"{self.name} did not start:\n{log[-2000:]}") from cause
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.directory)

    def _connect(self) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        while self.socket.connect_ex(str(self.socket_path)) != 0:
            assert self.process.poll() is None
            time.sleep(0.001)
        self.replies = self.socket.makefile("rb")

    def set_clock(self, clock_ms: int) -> None:
        self.clock_ms = clock_ms
        with open(self.directory / "clock", "r+b") as file:
            file.write(struct.pack("q", clock_ms))

    def call_raw(self, *words: resp.Word) -> bytes:
        self.socket.sendall(resp.encode(*words))
        return resp.read_raw(self.replies)

    def call(self, *words: resp.Word) -> resp.Reply:
        return resp.decode(self.call_raw(*words))

    def pipe(self, commands: bytes | BinaryIO, errors: int = 0) -> None:
        """Feeds RESP, as bytes or from a file, through the server's own client."""
        source = {"input" if isinstance(commands, bytes) else "stdin": commands}
        done = subprocess.run(
            [program(self.name, "cli"), "-s", self.socket_path, "--pipe"],
            capture_output=True,
            **source,
        )
        assert b"errors: %d," % errors in done.stdout, (done.stdout, done.stderr[:999])

    def info(self, name: str) -> str:
        lines = self.call("INFO", "everything").decode().splitlines()
        return dict(line.split(":", 1) for line in lines if ":" in line)[name]

    def databases(self) -> list[int]:
        lines = self.call("INFO", "keyspace").decode().splitlines()
        return [int(line[2 : line.index(":")]) for line in lines if line[:2] == "db"]
