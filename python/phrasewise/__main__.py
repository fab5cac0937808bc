"""The `phrasewise` command. It runs the extension's own copy of the program."""

import signal
import sys

from . import _native


def main() -> int:
    # Python would hold Ctrl-C back until the program had finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run(["phrasewise", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
