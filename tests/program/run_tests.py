"""Runs one file with pytest, and exits as a skipped test does if it lacks a package."""

import sys
from pathlib import Path

SKIPPED = 77

try:
    import pytest
except ImportError:
    print("python3-pytest is not installed")
    sys.exit(SKIPPED)

tests = Path(__file__).resolve().parents[1]
code = pytest.main(["-q", "-rs", "-p", "no:cacheprovider", f"--confcutdir={tests}", *sys.argv[1:]])
sys.exit(SKIPPED if code == pytest.ExitCode.NO_TESTS_COLLECTED else code)
