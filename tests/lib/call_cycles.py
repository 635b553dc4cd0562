"""usage: call_cycles.py OBJECT_DIRECTORY

Fails if the functions of some source files call each other in a cycle. Calls
through a table of function pointers do not count.
"""

import graphlib
import re
import subprocess
import sys
from pathlib import Path


def run_tool(*argv):
    return subprocess.run(argv, check=True, capture_output=True, text=True).stdout


objects = sorted(Path(sys.argv[1]).rglob("*.o"))
sources = set(re.findall(r"^\S+\.o", run_tool("ar", "t", "libhashtool.a"), re.MULTILINE))
objects = [path for path in objects if path.name in sources]
assert objects, "nothing has been built"
definers = {
    name: path
    for path in objects
    for name in re.findall(r" g +F \S+\s+\S+ (?:\.hidden )?(\w+)", run_tool("objdump", "-t", path))
}
callees = {
    path: {
        definers[name]
        for name in re.findall(r"_(?:PLT32|CALL26|JUMP26) +(\w+)", run_tool("objdump", "-r", path))
        if definers.get(name, path) != path
    }
    for path in objects
}
assert any(callees.values()), "no call was found"
try:
    graphlib.TopologicalSorter(callees).prepare()
except graphlib.CycleError as error:
    sys.exit("call cycle: " + " <- ".join(str(path.with_suffix(".c")) for path in error.args[1]))
