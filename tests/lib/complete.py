"""usage: complete.py SHELL LINE...

Types each line into a real shell, presses Tab, and prints the words that the
command then gets.
"""

import os
import re
import sys

from terminal import converse

COMPLETIONS = os.environ["SOURCE_DIR"] + "/completions"
# Ctrl-A goes back to put `words` before the line, so that it is not run.
WORDS = "words() { printf '<%s>' \"$@\"; echo; }; PS1='ready> '"
SHELLS = {
    "bash": (
        ["bash", "--norc", "-i"],
        f"source /usr/share/bash-completion/bash_completion; source {COMPLETIONS}/hashtool; {WORDS}",
    ),
    "zsh": (
        ["zsh", "-f", "-i"],
        f"bindkey -e; fpath+={COMPLETIONS}; autoload compinit; compinit -uD; {WORDS}",
    ),
    "fish": (
        ["fish", "--no-config", "-i"],
        f"source {COMPLETIONS}/hashtool.fish; function words; printf '<%s>' $argv; echo; end",
    ),
}

argv, setup = SHELLS[sys.argv[1]]
os.environ.update(TERM="xterm", HOME=os.environ["TMPDIR"], COLUMNS="200")
typed = [f"{setup}; words start\n"] + [f"{line}\t\x01words \n" for line in sys.argv[2:]] + ["exit\n"]
# The first line waits for any output, and each later one for the last answer.
screen, _ = converse(argv, [line.encode() for line in typed], [rb"."] + [rb"(?s)<(start|hashtool)>.*\n.*[>#$]"] * len(typed))
for words in re.findall(rb"<hashtool>(.*)", screen):
    print(words.decode().strip())
