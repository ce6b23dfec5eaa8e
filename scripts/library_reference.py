"""Writes docs/reference, a page for each library, from the comments in its public headers.

A page keeps the declarations and their comments, and leaves out bodies, private members and all
that is in a `detail` namespace. It relies on the layout that clang-format gives.
With --check it writes nothing, and exits with 1 if a page is stale.
"""

import argparse
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIBRARIES = {
    "common": "Random numbers, math, SIMD and CUDA",
    "poisson": "Poisson sampling",
    "particle_filter": "Particle filter",
    "cubature": "Cubature",
    "pomdp": "POMDP rollouts and POMCP",
    "genetic": "Genetic algorithm",
    "sdk": "The plugin SDK",
}
HIDDEN = re.compile(
    r"^namespace ((?:\w+::)*detail) \{$.*?^\}  // namespace \1\n"
    r"|^( *) (?:private|protected):$.*?(?=^\2(?:\};| public:))"
    r"|^#(?:[^\n]*\\\n)*[^\n]*\n|^// [^\n]*\n|^struct \w+;\n",
    re.MULTILINE | re.DOTALL,
)
DOCUMENTED_MACRO = re.compile(r"(^///.*\n)(?:#if.*\n)?(#define \w+(?:\(.*?\))?)", re.MULTILINE)
TOKEN = re.compile(r"""//.*|"(?:\\.|[^"\\])*"|(?<!\w)'(?:\\.|[^'\\])'|\w+|\s+|.""")
OPENS_A_SCOPE = re.compile(r"^\s*(namespace|struct|class|enum|union|concept)\b", re.MULTILINE)
NOISE = re.compile(r"\[\[nodiscard\]\] |TWINBENCH_\w*INLINE\s|\binline | *// NOLINT.*")


def without_bodies(code: str) -> str:
    """A body is a brace after a space, outside parentheses, that opens neither type nor value."""
    kept, statement = "", ""
    parentheses = body_depth = 0
    for token in TOKEN.findall(code):
        if body_depth > 0:
            body_depth += (token == "{") - (token == "}")
            continue
        parentheses += (token == "(") - (token == ")")
        opens = token == "{" and parentheses == 0 and re.search(r"[^=\s]\s+$", statement)
        if opens and "(" in statement and not OPENS_A_SCOPE.search(statement):
            kept += re.sub(r"\)(\s+noexcept)?\s+:\s.*", ")", statement, flags=re.S).rstrip() + ";"
            statement, body_depth = "", 1
        elif opens or (token == ";" and parentheses == 0):
            kept, statement = kept + statement + token, ""
        else:
            statement += token
    return kept + statement


def section(header: Path) -> str:
    text = header.read_text(encoding="utf-8")
    comment, _, code = text.partition("#pragma once\n")
    # An @ shields a documented macro from the removal of directives, and of its own name as noise.
    code = HIDDEN.sub("", DOCUMENTED_MACRO.sub(r"\1@\2@\n#", code))
    code = NOISE.sub("", without_bodies(code)).replace("@", "")
    code = re.sub(r",\n {10,}", ",\n        ", code)
    code = re.sub(r"^(namespace .* \{|\}  // namespace.*)$", "", code, flags=re.MULTILINE)
    code = re.sub(r"\n{3,}", "\n\n", code).replace("\n\n};", "\n};").strip()
    prose = re.sub(r"^// ?", "", comment, flags=re.MULTILINE)
    prose = re.sub(r"(?<!`)<twinbench/.*?>", r"`\g<0>`", re.sub(r"(?m)^  ", "    ", prose))
    name = header.as_posix().rpartition("/include/")[2]
    if header.parent.name == "detail":
        # Of these, users need only the base that a problem's classes for the two devices share.
        return f"## On both devices\n\n```cpp\n{code}\n```\n" if "class Basic" in code else ""
    return f"## `<{name}>`\n\n{prose}" + (f"\n```cpp\n{code}\n```\n" if code else "")


def page(library: str) -> str:
    folders = ["sdk"] if library == "sdk" else [f"problems/{library}", f"plugins/{library}"]
    headers = [
        header
        for folder in folders
        for header in sorted((ROOT / folder / "include").rglob("*.hpp"))
    ]
    headers.sort(key=lambda header: header.parent.name == "detail")
    opening = (
        f"# {LIBRARIES[library]}\n\n"
        f"These are the public headers of `twinbench::{library}`.\n"
        "`scripts/library_reference.py` makes this page from them.\n"
    )
    return "\n".join([opening, *filter(None, map(section, headers))])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if stale")
    check = parser.parse_args().check
    status = 0
    for library in LIBRARIES:
        path = ROOT / "docs/reference" / f"{library}.md"
        text = page(library)
        if not check:
            path.write_text(text, encoding="utf-8")
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            print(f"{path} is stale; run scripts/library_reference.py", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
