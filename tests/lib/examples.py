"""usage: examples.py [--with-server] PAGE...

Runs the examples in manual pages and Markdown, each block in a fresh copy of
the example files, and compares what they print. The blocks that use redis-cli
or duckdb run with --with-server, and all the others without it.
"""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from server import TOOLS, Server, program

FILES = Path(__file__).parents[1] / "data" / "example"
UNSAVED_NOTICE = "hashtool: the changes were not saved; use -o FILE, -i or -d\n"
COMMAND = re.compile(r"^\$ ((?:.*[\\|]\n)*.*)\n", re.M)


def blocks(page: Path) -> list[str]:
    if page.suffix == ".md":
        return re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S)
    found = re.findall(r"^\.Bd -literal.*\n((?:.*\n)*?)\.Ed", page.read_text(), re.M)
    return [block.replace("\\&", "").replace("\\e", "\\") for block in found]


def run_block(block: str, server: Server | None) -> Iterator[tuple[str, str, str]]:
    """Yields each command with what it prints, and what the page says it does."""
    parts = COMMAND.split(block)
    assert parts[0] == "", block
    prelude = f'redis-cli() {{ "{program(server.name, "cli")}" -s "{server.socket_path}" "$@"; }}' if server else ""
    with tempfile.TemporaryDirectory() as directory:
        for file in FILES.iterdir():
            shutil.copyfile(file, Path(directory) / file.name)
        for command, shown in zip(parts[1::2], parts[2::2]):
            done = subprocess.run(
                ["bash", "-o", "pipefail", "-c", f"{prelude}\n{command}"],
                cwd=directory,
                env=os.environ | {"PARALLEL": "--will-cite", "PATH": f"{os.environ['PATH']}:{TOOLS}/peers/bin"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            # --diff exits 1 where it prints a difference; `&& echo same` shows that it found none.
            differs = "--diff" in command and shown not in ("", "same\n")
            assert done.returncode == int(differs), (command, done.returncode, done.stdout)
            # hashtool-commands(7) says that its examples omit this notice.
            yield command, done.stdout.replace(UNSAVED_NOTICE, ""), shown


def main(args: list[str]) -> None:
    with_server = args[0] == "--with-server"
    count = 0
    for page in map(Path, args[with_server:]):
        for block in blocks(page):
            if ("redis-cli" in block or "duckdb" in block) != with_server:
                continue
            with Server() if with_server else contextlib.nullcontext() as server:
                for command, printed, shown in run_block(block, server):
                    assert printed == shown, f"{page}: {command}\n{printed}"
                    count += 1
    assert count > 0
    print(f"{count} examples")


if __name__ == "__main__":
    main(sys.argv[1:])
