"""Runs clang-tidy on every translation unit of a build, CUDA included.

A unit that passed is not read again until it, a header of the project, or the checks change.
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Container
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TIDY = "clang-tidy-22" if shutil.which("clang-tidy-22") else "clang-tidy-19"
PASSED_ON = ("-D", "-I", "-m", "-fopenmp", "-std")


def clang_options(entry: dict[str, str], stubs: Path) -> list[str]:
    """The options that bear on how a unit is parsed, in a form that Clang takes."""
    words = [word.replace("-isystem=", "-isystem") for word in shlex.split(entry["command"])]
    options = [word for word in words if word.startswith((*PASSED_ON, "-isystem/"))]
    options += [f"-isystem{words[at + 1]}" for at, word in enumerate(words) if word == "-isystem"]
    options += ["-w", f"-idirafter{stubs}"]  # the build has the compiler's warnings
    if entry["file"].endswith(".cu"):
        toolkit = next(Path(word).parent.parent for word in words if word.endswith("/nvcc"))
        options += ["-xcuda", "--cuda-host-only", "-nocudalib", f"--cuda-path={toolkit}"]
        options += ["-fopenmp", f"-isystem{toolkit}/include/cccl"]
        options += [f"-include{stubs}/stores.h"]  # Clang's headers leave these out
    return options


def fingerprint(build: Path, entry: dict[str, str], options: list[str]) -> str:
    """Covers the project's files that the unit includes, which the build has listed already."""
    words = shlex.split(entry["command"])
    listing = subprocess.run(
        ["ninja", "-C", str(build), "-t", "deps", words[words.index("-o") + 1]],
        capture_output=True,
        text=True,
        check=True,
    )
    files = {Path(entry["file"]), ROOT / ".clang-tidy"}
    files |= {build / line.strip() for line in listing.stdout.splitlines()[1:]}
    digest = hashlib.sha256(shlex.join([TIDY, *options]).encode())
    for file in sorted(files):
        if file.is_relative_to(ROOT) and file.is_file():
            digest.update(file.read_bytes())
    return digest.hexdigest()


def tidy(build: Path, entry: dict[str, str]) -> bool:
    cache = build / "tidy"
    options = clang_options(entry, cache)
    stamp = cache / fingerprint(build, entry, options)
    if stamp.exists():
        return True
    command = [TIDY, "--quiet", f"--config-file={ROOT}/.clang-tidy", entry["file"]]
    result = subprocess.run([*command, "--", *options], capture_output=True, text=True, check=False)
    if result.returncode == 0:
        stamp.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def is_redundant(file: str, files: Container[str]) -> bool:
    """Only problems/common depends on the instruction set, and its tests read all of it."""
    widest = re.sub(r"_(generic|avx2)\.cpp$", "_avx512.cpp", file)
    return "support/main.cpp" in file or (
        widest != file and widest in files and "common_tests" not in file
    )


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    (build / "tidy").mkdir(exist_ok=True)
    (build / "tidy/texture_fetch_functions.h").touch()  # Clang 19 includes it; CUDA 13 has none
    stores = (f"template <class T> __device__ void __st{hint}(T*, T);\n" for hint in ("cg", "cs"))
    (build / "tidy/stores.h").write_text("".join(stores))
    # Only one release's omp.h can be installed at a time, and any serves for parsing.
    shutil.copy(next(Path("/usr/lib").glob("llvm-*/lib/clang/*/include/omp.h")), build / "tidy")
    # A source that is built several times, with other definitions, is read once.
    listed = json.loads((build / "compile_commands.json").read_text())
    files = {entry["file"]: entry for entry in listed}
    entries = [entry for file, entry in files.items() if not is_redundant(file, files)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda entry: tidy(build, entry), entries))
    print(f"clang-tidy: {sum(results)} of {len(results)} units are clean")
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
