"""Usage: adopt_orphans.py PROGRAM [ARGUMENT...]

Runs PROGRAM as the parent of its orphaned descendants. The tests ask for that themselves, to wait
for them, but qemu 7.2 refuses the call. The setting outlasts exec.
"""

import ctypes
import os
import sys

PR_SET_CHILD_SUBREAPER = 36

if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
    sys.exit("adopt_orphans.py: prctl failed")
os.execv(sys.argv[1], sys.argv[1:])
