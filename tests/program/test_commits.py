"""nightly, backfill and bisect. A planted slowdown is tenfold, so that no noise can hide it."""

import json
import re
import shutil
import subprocess

import pytest
from program import CHECKOUT, FIXTURES, ROOT
from repository import OWN, SPEC, Repository

WIDE = ("--threshold", "100%", "--budget", "5s")


@pytest.fixture
def repository(twinbench):
    return Repository(twinbench)


def night(twinbench, *words, code=0):
    return twinbench.json("nightly", "spec.yaml", *OWN, *WIDE, "--allow-new", *words, code=code)[
        "series"
    ][0]


def bisect(twinbench, good, bad="HEAD", code=0):
    return twinbench.json("bisect", "spec.yaml", good, bad, *OWN, *WIDE, code=code)


def test_bisect_skips_what_does_not_build_and_leaves_the_checkout_alone(twinbench, repository):
    for number in range(9):
        repository.commit(10 if number < 6 else 100, f"Step {number}", broken=number in (3, 4))
    twinbench.write("tuning", "not committed")
    before = sorted(path for path in (twinbench.folder / ".git").rglob("*"))
    found = bisect(twinbench, repository.commits[0])
    assert (found["commit"], found["subject"]) == (repository.commits[6], "Step 6")
    assert found["candidates"] == [found["commit"]]
    assert found["ratio"] > 2
    assert "Skipping" in twinbench.messages
    assert sorted((twinbench.folder / ".git").rglob("*")) == before
    assert (twinbench.folder / "tuning").read_text() == "not committed"

    builds = repository.builds()
    assert bisect(twinbench, repository.commits[5], "HEAD~2")["commit"] == repository.commits[6]
    assert repository.builds() == builds


def test_bisect_names_no_commit_where_it_cannot_tell(twinbench, repository):
    good, same = repository.commit(), repository.commit()
    suspects = [repository.commit(broken=True), repository.commit(100)]
    found = bisect(twinbench, good, code=3)
    assert (found["commit"], found["candidates"]) == (None, suspects)
    assert bisect(twinbench, good, same, code=3)["candidates"] == []
    for ends, code, message in [
        ((same, good), 2, "earlier commit"),
        ((good, "nowhere"), 2, "'nowhere' is no commit"),
        ((good, suspects[0]), 3, "does not build"),
    ]:
        assert message in twinbench("bisect", "spec.yaml", *ends, *OWN, code=code)
    assert "--plugin-path" in twinbench("bisect", "spec.yaml", good, same, code=2)


def test_bisect_finds_a_wrong_answer_inside_a_merged_branch(twinbench, repository):
    good = repository.commit()
    repository.git("switch", "--create", "side")
    repository.commit()
    wrong = repository.commit("10 0")
    repository.commit("10 0")
    repository.git("switch", "main")
    repository.git("commit", "--allow-empty", "--message", "Meanwhile")
    repository.git("merge", "side")
    found = bisect(twinbench, good)
    assert (found["commit"], found["verdict"]) == (wrong, "stopped_passing")


def test_the_first_slow_night_names_the_commit_until_it_is_mended(twinbench, repository):
    repository.commit()
    night(twinbench)
    repository.commit()
    culprit = repository.commit(100, "Use <exact> tails")
    repository.commit(100)
    series = night(twinbench, code=1)
    assert (series["standing"], series["paired"]["commit"]) == ("slower", culprit)
    assert f'{culprit} "Use <exact> tails"' in series["detail"]
    results = twinbench.folder / "results"
    assert culprit in (results / "check.md").read_text()
    page = (results / "nightly.html").read_text()
    assert page.index("Use &lt;exact&gt; tails") < page.index("whether the GPU is worth it")

    twinbench.store.unlink()  # only the runs survive on GitHub's runners
    assert night(twinbench, code=1)["paired"]["commit"] == culprit
    assert culprit in twinbench.json("check", code=1)["series"][0]["detail"]
    repository.commit()
    night(twinbench)
    twinbench("check", "--allow-new")


def test_an_accepted_slowdown_is_the_new_standard(twinbench, repository):
    repository.commit(3)
    night(twinbench)
    repository.commit(30)
    night(twinbench, code=1)
    twinbench("check", "--allow-new", "--accept", "*", "--note", "It is worth it")
    night(twinbench)
    worse = repository.commit(300)
    assert night(twinbench, code=1)["paired"]["commit"] == worse


def test_a_machine_that_has_slowed_is_not_blamed_on_a_commit(twinbench, repository):
    repository.commit()
    night(twinbench)
    run = twinbench.json("show")
    case = run["cases"][0]
    case.pop("flags", None)
    case["seconds"]["compute"]["median"] /= 10
    shutil.rmtree(twinbench.folder / "results")
    for day in range(1, 10):
        run["run"].update(id=f"night{day}", started=f"2026-01-0{day}T02:00:00Z")
        twinbench.write(f"results/runs/{day}.json", json.dumps(run))
    for number in range(4):
        repository.commit()
        series = night(twinbench)
        assert series["standing"] == "steady"
        if number == 0:
            assert "it is the machine" in (twinbench.folder / "results/check.md").read_text()
    twinbench("check", "--threshold", "100%")


def test_a_night_restores_the_store_however_its_runs_were_lost(twinbench, repository):
    repository.commit()
    twinbench("nightly", "spec.yaml", *OWN, "--dry-run")
    assert not (twinbench.folder / "results").exists()
    night(twinbench)
    twinbench.write("results/runs/plan.json", '{"points": []}')
    twinbench.store.write_bytes(b"")  # as after a kill while it was rebuilt
    night(twinbench)
    assert "ignoring results/runs/plan.json" in twinbench.messages
    assert len(twinbench.query("SELECT id FROM runs")) == 2

    repository.commit(broken=True)
    assert "the build failed" in twinbench("nightly", "spec.yaml", *OWN, code=3)
    assert not (twinbench.folder / "results/check.md").exists()


def test_backfill_puts_old_commits_before_the_nights(twinbench, repository):
    commits = [repository.commit(broken=number == 2) for number in range(7)]
    night(twinbench)
    words = ("backfill", "spec.yaml", f"{commits[0]}..HEAD", *OWN)
    done = twinbench.json(*words, "--every", "2")["commits"]
    assert [(one["commit"], one["outcome"]) for one in done] == [
        (commits[2], "skipped"),
        (commits[4], "measured"),
        (commits[6], "known"),
    ]
    twinbench(*words)
    series = twinbench.json("history", "--values")["series"][0]
    counted = [point["commit"] for point in series["values"]]
    assert counted == sorted(counted, key=commits.index)
    assert {*counted, *(point["commit"] for point in series["disturbed"])} == {
        commits[1],
        *commits[3:],
    }
    assert "OLD..NEW" in twinbench("backfill", "spec.yaml", "HEAD", *OWN, code=2)


def test_a_one_file_plugin_needs_no_build_command(twinbench, repository):
    source = (CHECKOUT / "examples/c_plugin/prefix_sum.c").read_text()
    twinbench.write("sum.yaml", "studies: {problem: prefix_sum, parameters: {length: 100}}")
    repository.commit()
    for text in (source, "#error not yet", source + "\n"):
        twinbench.write("sum.c", text)
        repository.git("add", "sum.c")
        repository.commit()
    done = twinbench.json("backfill", "sum.yaml", "HEAD~3..", "--plugin-path", "sum.c")["commits"]
    assert [one["outcome"] for one in done] == ["measured", "skipped", "measured"]


def test_against_finds_a_plugin_in_a_subfolder_and_takes_more_rounds_while_unclear(twinbench):
    for folder in ("new/plugins", "old/out/plugins"):
        twinbench.write(f"{folder}/tuning", "1")
        shutil.copy(FIXTURES / "tunable.so", twinbench.folder / folder)
    twinbench.write("spec.yaml", SPEC)
    words = ("run", "spec.yaml", "--plugin-path", "new/plugins", "--against", "old", *WIDE)
    # Two rounds give no interval, whatever the noise.
    case = twinbench.json(*words, "--set", "measure.rounds=2")["cases"][0]
    assert case["verdict"] == "same"
    assert len(case["after"]["rounds"]) > 8


def test_a_plugin_is_known_by_its_libraries_and_a_copy_that_borrows_ours_is_refused(twinbench):
    def compile_into(name, *words):
        command = ["cc", "-shared", "-fPIC", "-o", twinbench.folder / name, *words]
        subprocess.run(command, cwd=twinbench.folder, check=True)

    def build_library(value):
        twinbench.write("new/kern.c", f"int kern = {value};")
        compile_into("new/lib/libkern.so", "new/kern.c")

    def identity():
        run = twinbench.json("run", "spec.yaml", "--plugin-path", "new", "--check-only")["run"]
        return next(plugin["hash"] for plugin in run["plugins"] if plugin["name"] == "prefix_sum")

    twinbench.write("spec.yaml", "studies: {problem: prefix_sum, parameters: {length: 100}}")
    (twinbench.folder / "new/lib").mkdir(parents=True)
    build_library(1)
    compile_into(
        "new/sum.so",
        CHECKOUT / "examples/c_plugin/prefix_sum.c",
        f"-I{ROOT}/include",
        f"-I{CHECKOUT}/sdk/include",
        f"-Wl,--no-as-needed,-rpath,{twinbench.folder}/new/lib",
        "-Lnew/lib",
        "-lkern",
    )
    first = identity()
    shutil.copytree(twinbench.folder / "new", twinbench.folder / "old")
    build_library(2)
    assert identity() != first
    words = ("run", "spec.yaml", "--plugin-path", "new", "--against", "old")
    assert "not its own" in twinbench(*words, code=2)
    shutil.rmtree(twinbench.folder / "old/lib")
    assert "Both sides load the same libkern.so" in twinbench(*words, "--set", "measure.rounds=1")


def test_the_workflows_of_the_docs_pass_actionlint(tmp_path):
    actionlint = shutil.which("actionlint") or shutil.which(ROOT / "actionlint/bin/actionlint")
    if not actionlint:
        pytest.skip("there is no actionlint")
    workflows = re.findall(
        r"(?s)```yaml\n(name: .*?)```", (CHECKOUT / "docs/nightly.md").read_text()
    )
    assert len(workflows) == 2
    (tmp_path / "labels.yaml").write_text("self-hosted-runner: {labels: [gpu]}")
    for text in workflows:
        command = [actionlint, "-config-file", tmp_path / "labels.yaml", "-"]
        subprocess.run(command, input=text, text=True, check=True)
