"""A source file that is named as a plugin is compiled on first use, and cached."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from program import CHECKOUT, FIXTURES, ROOT, finish

SOURCE = """
#include <twinbench/plugin.h>
#include "version.h"

static int32_t prepare(const TwinbenchCall* call) { return TWINBENCH_ERROR; }
static const TwinbenchItem output = {.size = sizeof output, .name = "y"};
static const TwinbenchItem* const outputs[] = {&output, 0};
static const TwinbenchProblem problem = {
    .size = sizeof problem, .revision = 1, .name = "mine",
    .summary = VERSION, .outputs = outputs, .prepare = prepare};
static const TwinbenchProblem* const problems[] = {&problem, 0};
static const TwinbenchPlugin plugin = {
    .abi_version = 1, .size = sizeof plugin, .name = "mine", .problems = problems};

const TwinbenchPlugin* twinbench_plugin_entry(const TwinbenchHost* host) {
  return &plugin;
}
"""


@pytest.fixture
def counted(twinbench):
    """How many plugins the C compiler has linked."""
    twinbench.write("cc", f'#!/bin/sh\necho "$@" >>"{twinbench.folder}/calls"\nexec cc "$@"\n')
    (twinbench.folder / "cc").chmod(0o755)
    twinbench.environment["CC"] = str(twinbench.folder / "cc")
    return lambda: (twinbench.folder / "calls").read_text().count("-shared")


def write_plugin(twinbench, folder, version="1", source=SOURCE):
    twinbench.write(f"{folder}/mine.c", source)
    twinbench.write(f"{folder}/version.h", f'#define VERSION "{version}"\n')
    return f"{folder}/mine.c"


def recorded(twinbench, path):
    twinbench.write("spec.yaml", "studies: {problem: mine}")
    run = twinbench.json("run", "spec.yaml", "--check-only", "--plugin-path", path)
    return next(plugin for plugin in run["run"]["plugins"] if plugin["name"] == "mine")


def version_of(twinbench, path):
    return twinbench.json("describe", "mine", "--plugin-path", path)["summary"]


@pytest.mark.parametrize("folder", ["plain", "a b/é $(touch x) #;'"])
def test_it_is_built_again_only_when_it_or_a_header_changes(twinbench, counted, folder):
    path = write_plugin(twinbench, folder)
    assert [version_of(twinbench, path), version_of(twinbench, path), counted()] == ["1", "1", 1]
    header = twinbench.folder / folder / "version.h"
    before = header.stat()
    write_plugin(twinbench, folder, version="2")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [version_of(twinbench, path), counted()] == ["2", 2]
    write_plugin(twinbench, folder, source=SOURCE.replace("= VERSION", '= "3"'))
    assert version_of(twinbench, path) == "3"


def test_two_processes_may_build_at_once(twinbench, counted):
    path = write_plugin(twinbench, "plain")
    for process in [twinbench.start("list", "--plugin-path", path) for _ in range(4)]:
        assert "mine" in finish(process)[0]
    assert [version_of(twinbench, path), counted()] == ["1", 1]


def test_a_damaged_cache_is_built_again(twinbench):
    path = write_plugin(twinbench, "plain")
    version_of(twinbench, path)
    for library in (twinbench.folder / "cache").rglob("*.so"):
        library.write_bytes(b"torn")
    assert version_of(twinbench, path) == "1"


def test_a_folder_is_never_searched_for_sources(twinbench, counted):
    write_plugin(twinbench, "plain")
    twinbench.environment["TWINBENCH_PLUGIN_PATH"] = "plain"
    twinbench("list")
    assert not (twinbench.folder / "cache").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("int broken = ;", "plain/mine.c:1:"),
        ("// twinbench: lnk m", "mine.c:1: there is no directive 'lnk'; did you mean 'link'"),
        ("// twinbench: link no_such_library", "no_such_library"),
    ],
)
def test_a_mistake_is_shown_with_its_place(twinbench, line, cause):
    path = write_plugin(twinbench, "plain", source=line + SOURCE)
    assert cause in twinbench("check-plugin", path, code=2)


def test_a_file_names_its_libraries_and_flags(twinbench):
    source = "#include <sqlite3.h>\n" + SOURCE.replace(
        "return &plugin", "return sqlite3_libversion_number() > LEAST ? &plugin : 0"
    )
    path = write_plugin(twinbench, "plain", source="// twinbench: flags -DLEAST=3\n" + source)
    assert "sqlite3_libversion_number" in twinbench("list", "--plugin-path", path, code=2)
    directives = "// twinbench: flags -DLEAST=3\r\n//Twinbench: link sqlite3\r\n"
    assert version_of(twinbench, write_plugin(twinbench, "plain", source=directives + source))


def test_the_record_has_the_hash_of_the_source_and_the_flags(twinbench):
    twinbench("new-plugin", "mine.c")
    before = recorded(twinbench, "mine.c")
    twinbench.write("mine.c", (twinbench.folder / "mine.c").read_text() + "// a comment\n")
    assert recorded(twinbench, "mine.c")["hash"] != before["hash"]
    assert (before["path"], "-O3" in before["build"]) == ("mine.c", True)


def test_the_template_of_a_kernel_is_one_short_file_that_passes(twinbench):
    twinbench("new-plugin", "mine.cu")
    assert set(os.listdir(twinbench.folder)) <= {"mine.cu", "turns.lock"}
    assert len((twinbench.folder / "mine.cu").read_text().splitlines()) < 60
    twinbench("check-plugin", "mine.cu")
    assert "exists already" in twinbench("new-plugin", "mine.cu", code=2)


def test_each_template_of_a_model_passes_without_nvcc(twinbench):
    twinbench.environment["TWINBENCH_CUDA"] = "OFF"
    kinds = [path.stem for path in (ROOT / "share/twinbench/templates/models").iterdir()]
    assert sorted(kinds) == ["cubature", "genetic", "particle_filter", "pomdp"]
    for kind in kinds:
        twinbench("new-plugin", f"my_{kind}.cpp", "--model", kind)
    with ThreadPoolExecutor(2) as pool:
        for text in pool.map(lambda kind: twinbench("check-plugin", f"my_{kind}.cpp"), kinds):
            assert "passed" in text


def test_a_model_gives_the_same_bits_as_with_cmake(twinbench):
    shutil.copytree(CHECKOUT / "examples/own_filter", twinbench.folder / "own")

    def digests(plugin):
        run = twinbench.json("run", "own/experiment.yaml", "--check-only", "--plugin-path", plugin)
        return [(case["name"], case["status"], case.get("digest")) for case in run["cases"]]

    assert digests("own/ricker.cpp") == digests(FIXTURES / "ricker.so")
