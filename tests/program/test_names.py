"""A user's plugin keeps working when twinbench comes to ship a problem of the same name."""

from program import FIXTURES, echo_spec


def test_a_users_problem_replaces_a_later_shipped_one_and_the_limits_are_still_measured(twinbench):
    renamed = twinbench.folder / "mine.so"
    renamed.write_bytes((FIXTURES / "echo.so").read_bytes().replace(b"echo", b"copy"))
    twinbench.environment["TWINBENCH_PLUGIN_PATH"] = str(renamed)
    assert twinbench.json("list")["conflicts"] == []
    twinbench.write("mine.yaml", echo_spec("good", "1").replace("echo", "copy"))
    assert [case["status"] for case in twinbench.json("run", "mine.yaml")["cases"]] == ["passed"]

    twinbench.write("fill.yaml", "studies: {problem: fill, implementations: cpu}")
    run = twinbench.json("run", "fill.yaml", "--set", "measure.rounds=1")
    assert "copy" in [limit["name"] for limit in run["run"]["machines"][0]["limits"]]
