"""usage: terminal.py TYPED SHELL_COMMAND

Runs the command on a pseudo-terminal, types a line whenever it has prompted,
prints what the screen got, and exits with the command's status.
"""

import os
import pty
import re
import sys


def converse(argv: list[str], lines: list[bytes], prompts: list[bytes]) -> tuple[bytes, int]:
    """Types each line once its prompt, a regular expression, has appeared."""
    pid, terminal = pty.fork()
    if pid == 0:
        os.execvp(argv[0], argv)
    screen, unanswered = b"", b""
    try:
        while chunk := os.read(terminal, 65536):
            screen += chunk
            unanswered += chunk
            if lines and re.search(prompts[0], unanswered):
                prompts.pop(0)
                os.write(terminal, lines.pop(0))
                unanswered = b""
    except OSError:
        pass  # Linux ends a terminal's output with EIO.
    return screen.replace(b"\r\n", b"\n"), os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


if __name__ == "__main__":
    typed = sys.argv[1].encode().splitlines(True)
    screen, status = converse(["bash", "-c", sys.argv[2]], typed, [rb"> $"] * len(typed))
    sys.stdout.buffer.write(screen)
    sys.exit(status)
