"""usage: samples.py CHECK

Holds hashtool to the dumps that real servers wrote. Those in the directory
$HASHTOOL_MORE_DUMPS, if it is set, are checked as well.
"""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import content
from content import Content
from tool import attempt, hashtool

FORMATS = "rdb resp commands json jsonl yaml csv tsv".split()
# Before every deadline, so that a sample shows all that it stores.
EARLY = "--now=1"


def samples() -> Iterator[tuple[Path, Content]]:
    """Yields each dump or append-only directory, and what it holds."""
    folders = [Path(__file__).parents[1] / "data" / "dumps"]
    folders += map(Path, filter(None, [os.environ.get("HASHTOOL_MORE_DUMPS")]))
    for folder in folders:
        listings = sorted(folder.rglob("*.expected.json"))
        assert listings, f"no samples in {folder}"
        for expected in listings:
            stem = str(expected)[: -len(".expected.json")]
            (path,) = filter(Path.exists, [Path(stem + end) for end in (".rdb", ".aof", "")])
            yield path, content.of_expected(expected)


def is_valkey(path: Path) -> bool:
    """The base of an append-only directory has its server's name on the directory."""
    return any(name.startswith("valkey") for name in path.parts[-2:])


def get_clock_option(path: Path) -> str:
    """An earlier time would stop the replay of a log that has timestamps."""
    has_timestamps = path.is_dir() and any(b"#TS:" in file.read_bytes() for file in path.glob("*.aof"))
    return "--now=+0s" if has_timestamps else EARLY


def has_module_data(path: Path) -> bool:
    server = json.loads(hashtool(EARLY, path)).get("_server", {}) if path.suffix == ".rdb" else {}
    return any(name.startswith("module-") for name in server)


def through(path: Path, name: str) -> bytes:
    """The sample as RDB after a stay in another format. Commands cannot hold module data."""
    options = [get_clock_option(path), path, "-t", name]
    there = attempt(*options)
    if name in ("resp", "commands") and has_module_data(path):
        assert there.returncode == 4 and b"cannot hold module data" in there.stderr, (path, there.stderr)
        there = attempt("--lossy", *options)
    assert there.returncode == 0, (path, name, there.stderr)
    target = ["--target=valkey-9.1"] * is_valkey(path)
    return hashtool(EARLY, "--from", name, "-t", "rdb", *target, stdin=there.stdout)


def check_reading(path: Path, wanted: Content) -> None:
    got = content.without_members(content.of_dump(get_clock_option(path), path))
    content.assert_same(got, wanted, path)
    if path.suffix == ".rdb":
        assert content.in_order(got) == content.in_order(wanted), path
        assert content.without_members(content.of_dump(EARLY, stdin=path.read_bytes())) == wanted, path


def check_round_trips(path: Path, _: Content) -> None:
    original = content.of_dump(get_clock_option(path), path)
    for name in FORMATS:
        back = through(path, name)
        content.assert_same(content.of_dump(EARLY, stdin=back), original, (path, name))
        status = int(name in ("resp", "commands") and has_module_data(path))
        assert hashtool("--diff", path, "-", stdin=back, statuses=(status,)) == b""


if __name__ == "__main__":
    checked = [globals()["check_" + sys.argv[1]](*sample) for sample in samples()]
    print(f"{len(checked)} samples")
