"""Where the rest of twinbench lies, and the command that a wheel installs."""

import os
import signal
import sys
from pathlib import Path

from twinbench._call import Error


def find_root() -> Path:
    """The folder with bin/ and lib/: inside a wheel's package, or around an installation's."""
    package = Path(__file__).resolve().parent
    for root in (package / "prefix", *package.parents[3:4]):
        if (root / "bin/twinbench").is_file():
            return root
    raise Error(f"the program twinbench is not beside {package}; install it with `pip install .`")


def program() -> Path:
    """It is to run plugins on this interpreter, and so with its packages."""
    os.environ["TWINBENCH_PYTHON"] = sys.executable
    return find_root() / "bin/twinbench"


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.environ.setdefault("TWINBENCH_PYTHON", sys.executable)
    os.execv(find_root() / "bin/twinbench", sys.argv)
