"""The layout that docs/architecture.md describes, held against the files and their includes."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
FOLDERS = (
    "bindings cmake docs examples experiments harness packaging plugins problems scripts sdk tests"
)
FILES = [
    path
    for folder in FOLDERS.split()
    for path in (SOURCE / folder).rglob("*")
    if path.is_file() and "__pycache__" not in path.parts
]
CODE = [path for path in FILES if path.suffix in {".c", ".h", ".cpp", ".hpp", ".cu", ".cuh"}]
ARCHITECTURE = (SOURCE / "docs/architecture.md").read_text()
# The rows of the table of stages: a folder, its job, and the folders that it includes.
STAGES = {
    stage: set(re.findall(r"`([\w/]+)`", uses))
    for stage, uses in re.findall(r"^\| `([\w/]+)` \| [^|]+ \| ([^|]*)\|$", ARCHITECTURE, re.M)
}


def includes(path):
    """The project's files that this one includes."""
    for name in re.findall(r'^#include [<"](.+?)[>"]', path.read_text(), re.M):
        places = [path.parent, SOURCE / "harness", SOURCE / "plugins", SOURCE / "sdk/include"]
        places += SOURCE.glob("p*/*/include")
        yield from [(place / name).resolve() for place in places if (place / name).is_file()][:1]


def part(path, depth):
    return "/".join(path.relative_to(SOURCE).parts[:depth])


def stage_of(path):
    inside = path.relative_to(SOURCE / "harness").as_posix()
    return next((stage for stage in STAGES if inside.startswith(f"{stage}/")), inside)


def test_no_folder_has_more_than_thirty_files():
    counts = Counter(path.parent for path in FILES)
    assert {folder: count for folder, count in counts.items() if count > 30} == {}


def test_includes_between_the_top_folders_run_one_way():
    found = {
        (part(path, 1), part(other, 1))
        for path in CODE
        if part(path, 1) not in {"tests", "examples", "scripts"} and "templates" not in path.parts
        for other in includes(path)
        if part(other, 1) != part(path, 1)
    }
    assert found == {("harness", "sdk"), ("plugins", "sdk"), ("plugins", "problems")}


def test_a_problem_includes_no_other_problem():
    assert {
        part(other, 2)
        for path in CODE
        if part(path, 1) == "problems"
        for other in includes(path)
        if part(other, 2) != part(path, 2)
    } == {"problems/common"}


def test_each_stage_includes_what_the_docs_say_and_only_earlier_stages():
    found = {}
    for path in CODE:
        if part(path, 1) == "harness" and path.parent.name != "harness":
            used = {stage_of(other) for other in includes(path) if part(other, 1) == "harness"}
            found.setdefault(stage_of(path), set()).update(used - {stage_of(path), "base"})
    assert found == STAGES
    order = list(STAGES)
    assert all(order.index(used) < order.index(stage) for stage in order for used in STAGES[stage])


def test_the_reference_has_the_headers_public_declarations_and_no_bodies():
    script = SOURCE / "scripts/library_reference.py"
    subprocess.run([sys.executable, "-B", script, "--check"], check=True)
    page = (SOURCE / "docs/reference/cubature.md").read_text()
    assert (
        "Result integrate(const Integrand& integrand, const Box& box, std::uint64_t seed);" in page
    )
    assert "solver_" not in page


def test_every_link_between_the_docs_leads_to_a_file_and_a_heading():
    broken = []
    for page in [*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
            target = page.parent / name if name else page
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", text).replace(" ", "-").lower() for text in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append((page.name, name, anchor))
    assert broken == []
