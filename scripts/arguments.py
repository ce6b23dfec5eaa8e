"""What the measuring scripts take first on their command lines."""

import os
import sys
from pathlib import Path


def program_argument(usage: str | None, inside: str = "") -> Path:
    """The program at the first argument, or at `inside` of it. Else it exits with `usage`."""
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(usage)
    program = Path(sys.argv[1]).resolve() / inside
    if not (program.is_file() and os.access(program, os.X_OK)):
        sys.exit(f"{program} is not a program.\n\n{usage}")
    return program
