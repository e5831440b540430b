"""The `hare` command."""

import signal
import sys

from hare import _native


def main() -> None:
    # Python's own handler would only take note, and the command would run on.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["hare", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
