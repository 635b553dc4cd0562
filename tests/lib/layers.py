"""usage: layers.py SRC

Checks each #include against the table of folders in SRC/README.md.
"""

import re
import sys
from pathlib import Path

source = Path(sys.argv[1])
rows = re.findall(r"^\| `(\w+)/` \|.*\| (.*) \|$", (source / "README.md").read_text(), re.M)
allowed = {}
for folder, uses in rows:
    allowed[folder] = {folder}.union(*(allowed[used] for used in re.findall(r"`(\w+)`", uses)))

faults = [
    f"{path}: {path.relative_to(source).parts[0]} may not use {used}"
    for path in sorted(source.rglob("*.[ch]"))
    for used in re.findall(r'^#include "(\w+)/', path.read_text(), re.M)
    if used not in allowed[path.relative_to(source).parts[0]]
]
sys.exit("\n".join(faults) or None)
