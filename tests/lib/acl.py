"""usage: acl.py grant PATH UID | show PATH

`grant` lets one more user read a file, or the files later made in a directory,
and exits 77 if the file system refuses. `show` prints a file's ACL in hex, or
nothing if it has none.
"""

import errno
import os
import struct
import sys

ACCESS, DEFAULT = "system.posix_acl_access", "system.posix_acl_default"
# From linux/posix_acl.h and linux/posix_acl_xattr.h.
VERSION = 2
OWNER, USER, GROUP, MASK, OTHER = 0x01, 0x02, 0x04, 0x10, 0x20
READ, WRITE = 4, 2
NO_ID = -1


def grant(path: str, uid: str) -> None:
    entries = [
        (OWNER, READ | WRITE, NO_ID),
        (USER, READ, int(uid)),
        (GROUP, 0, NO_ID),
        (MASK, READ, NO_ID),
        (OTHER, 0, NO_ID),
    ]
    acl = struct.pack("<I", VERSION) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(path, DEFAULT if os.path.isdir(path) else ACCESS, acl)
    except OSError as error:
        # EINVAL is the answer for a user that the namespace does not map.
        if error.errno not in (errno.ENOTSUP, errno.EPERM, errno.EINVAL):
            raise
        print(error.strerror)
        sys.exit(77)


def show(path: str) -> None:
    if ACCESS in os.listxattr(path):
        print(os.getxattr(path, ACCESS).hex())


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
