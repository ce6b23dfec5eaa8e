"""A record, a report and an export name no host, hold no absolute path, and copy no data."""

import base64
import json
import socket

import pytest
from program import FIXTURES, ROOT

SECRET = "patient,weight\nA-17,81.5\n"
FORMATS = ("csv", "json", "markdown", "latex", "junit", "gbench", "bmf", "github")


def spec(data):
    return (
        "measure: {rounds: 1, min_time: 0, limits: none}\n"
        f"studies: {{problem: scale, implementations: reference, parameters: {{data: {data}}}}}"
    )


@pytest.fixture
def study(twinbench):
    twinbench.environment["TWINBENCH_PLUGIN_PATH"] = str(FIXTURES / "scale.so")
    twinbench.write("data/secret.csv", SECRET)
    return twinbench


def shareable_texts(program, run):
    exports = [program("export", run, "--format", name) for name in FORMATS]
    return [*exports, program("report", run, "-o", "-")]


def assert_private(text, program):
    assert str(program.folder) not in text
    assert str(ROOT) not in text
    assert base64.b64encode(SECRET.encode()).decode() not in text


@pytest.mark.parametrize("way", ["relative", "absolute", "override"])
def test_a_run_keeps_hashes_and_relative_paths_and_can_be_repeated(study, way):
    absolute = study.folder / "data/secret.csv"
    study.write("specs/s.yaml", spec(absolute if way == "absolute" else "../data/secret.csv"))
    more = ["--set", f"data={absolute}"] if way == "override" else []
    run = study.json("run", study.folder / "specs/s.yaml", *more)
    assert run["run"]["spec_path"] == "specs/s.yaml"
    assert [list(file) for file in run["run"]["files"]] == [["path", "hash"]]
    assert run["cases"][0]["name"] == "scale/reference/data=../data/secret.csv"
    host = run["run"]["machines"][0]["host"]
    assert host.startswith("machine-")
    assert host != socket.gethostname()
    for text in shareable_texts(study, "latest"):
        assert_private(text, study)
    assert str(study.folder).encode() not in study.store.read_bytes()
    assert study.json("reproduce", "latest")["cases"][0]["bits"] == "same"
    assert study.json("run", "specs/s.yaml")["run"]["machines"][0]["host"] == host


def test_a_file_far_from_the_spec_is_recorded_by_name_and_found_by_hash(study):
    study.environment["HOME"] = str(study.folder / "home")
    study.write("home/s.yaml", spec(study.folder / "data/secret.csv"))
    run = study.json("run", "home/s.yaml")
    assert run["run"]["files"][0]["path"] == ".../secret.csv"
    assert_private(json.dumps(run), study)
    assert "--files" in study("reproduce", "latest", code=2)
    (study.folder / "data/secret.csv").rename(study.folder / "data/renamed.csv")
    assert study.json("reproduce", "latest", "--files", "data")["cases"][0]["bits"] == "same"


def test_embedded_files_make_a_record_enough_to_repeat_the_run(study):
    study.write("s.yaml", spec("data/secret.csv"))
    run = study.json("run", "s.yaml", "--embed-files")
    assert base64.b64decode(run["run"]["files"][0]["base64"]).decode() == SECRET
    (study.folder / "data/secret.csv").unlink()
    assert study.json("reproduce", run["run"]["id"])["cases"][0]["bits"] == "same"
    assert "base64" not in study("show", "--json", "-")


def test_what_a_failing_plugin_prints_loses_its_absolute_paths(study):
    study.write("s.yaml", "studies: {problem: scale, implementations: noisy}")
    study.write(
        "noisy/plugin.yaml",
        "implementations: {problem: scale, name: noisy, command: [sh, -c, 'echo $PWD/x.py >&2']}",
    )
    run = study.json("run", "s.yaml", "--plugin-path", study.folder / "noisy", code=1)
    assert "noisy/x.py" in run["cases"][0]["reason"]
    assert_private(json.dumps(run), study)


def test_a_stored_host_name_and_paths_stay_in_the_record_and_out_of_its_reports(study):
    study.write("s.yaml", spec("data/secret.csv"))
    run = study.json("run", "s.yaml")
    run["run"]["machines"][0]["host"] = "ward-laptop"
    run["run"]["spec_path"] = "/srv/clinic/trial/s.yaml"
    run["run"]["plugins"][-1]["path"] = "/srv/clinic/plugins/scale.so"
    study.write("old.json", json.dumps(run))
    texts = shareable_texts(study, "old.json")
    assert json.loads(texts.pop(FORMATS.index("json"))) == run
    assert not any("ward-laptop" in text or "clinic" in text for text in texts)
