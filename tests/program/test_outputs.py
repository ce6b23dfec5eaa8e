"""No output replaces a file of value."""

import json
import os

import pytest
from program import FIXTURES, echo_spec

SERIES = "day,flow\n1,1.5\n2,0.25\n3,-1\n"
STUDY = (
    "measure: {rounds: 1, min_time: 0, limits: none}\n"
    "studies: {problem: scale, implementations: reference, parameters: {data: data.csv}}"
)


@pytest.fixture
def study(twinbench):
    twinbench.environment["TWINBENCH_PLUGIN_PATH"] += f":{FIXTURES / 'scale.so'}"
    twinbench.write("data.csv", SERIES)
    twinbench.write("s.yaml", STUDY)
    twinbench.write("other.yaml", echo_spec(lengths="1"))
    twinbench.write("a.csv", "time,name,value\n2026-01-01,sort,1\n")
    twinbench.write("b.csv", "time,name,value\n2026-01-02,sort,1\n")
    twinbench("run", "s.yaml", "--json", "runs/1.json")
    twinbench("run", "other.yaml", "--json", "runs/2.json", "--store", "second.db")
    twinbench("run", "other.yaml", "--journal", "journal.jsonl")
    return twinbench


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_no_output_replaces_a_store_a_spec_a_record_or_an_input(study):
    (study.folder / "soft.txt").symlink_to("data.csv")
    os.link(study.store, study.folder / "hard.txt")
    (study.folder / "saved/0").mkdir(parents=True)
    (study.folder / "saved/0/scaled.npy").symlink_to("../../s.yaml")
    before = contents(study.folder)
    for command in (
        "import --json runs/1.json runs/2.json",
        "import --json a.csv b.csv",
        "show --json results/twinbench.db",
        "show --json hard.txt",
        "show --json second.db",
        "show --json runs/2.json",
        "show --json journal.jsonl",
        "show runs/1.json --json runs/1.json",
        "run s.yaml --json s.yaml",
        "run s.yaml --json other.yaml",
        "run s.yaml --json data.csv",
        "run s.yaml --dry-run --json soft.txt",
        "run s.yaml --save-outputs saved",
        "run s.yaml --store new.db --json ./new.db",
        "export --format csv -o data.csv",
        "export runs/1.json --store none.db --format csv -o soft.txt",
        "export --format json -o runs/2.json",
        "export --format csv -o same.txt --json same.txt",
        "report -o s.yaml",
        "history --json data.csv",
        "check --allow-new --markdown runs/1.json",
        "check --allow-new --json twinbench-accepted.yaml",
        "compare runs/1.json runs/1.json --markdown results/twinbench.db",
        "reproduce runs/1.json --json runs/1.json",
        "reproduce runs/1.json --json data.csv",
        "list --json s.yaml",
    ):
        assert "would overwrite" in study(*command.split(), code=2), command
        assert contents(study.folder) == before, command


def test_a_run_may_replace_a_record_and_any_command_its_own_output(study):
    earlier = (study.folder / "runs/1.json").read_text()
    study("run", "s.yaml", "--json", "runs/1.json")
    assert (study.folder / "runs/1.json").read_text() != earlier
    study("reproduce", "latest", "--json", "runs/2.json")
    for _ in range(2):
        study("show", "--json", "shown.json")
        study("export", "--format", "csv", "-o", "rounds.csv")
        study("report", "-o", "page.html", "--json", "findings.json")
        study("import", "a.csv", "--json", "imported.json")
    assert json.loads((study.folder / "imported.json").read_text())["files"][0]["known"] == 1


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_rewriting_a_file_keeps_its_mode(twinbench, mode):
    twinbench.write("list.json", "old")
    (twinbench.folder / "list.json").chmod(mode)
    twinbench("list", "--json", "list.json")
    assert (twinbench.folder / "list.json").stat().st_mode & 0o777 == mode
    assert "echo" in (twinbench.folder / "list.json").read_text()
