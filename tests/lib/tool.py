"""Runs the hashtool under test."""

import subprocess
from collections.abc import Container
from pathlib import Path

Argument = bytes | str | int | Path


def attempt(*args: Argument, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    words = [arg if isinstance(arg, bytes) else str(arg) for arg in args]
    return subprocess.run(
        ["hashtool", *words], input=stdin, capture_output=True, timeout=120
    )


def hashtool(*args: Argument, stdin: bytes = b"", statuses: Container[int] = (0,)) -> bytes:
    """Returns standard output, after checking the exit status."""
    done = attempt(*args, stdin=stdin)
    assert done.returncode in statuses, (args, done.returncode, done.stderr)
    return done.stdout
