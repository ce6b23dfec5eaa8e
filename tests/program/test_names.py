"""A user's problem wins over a shipped one of the same name."""

from program import FIXTURES, echo_spec


def test_a_users_problem_replaces_a_shipped_one_and_the_limits_are_still_measured(twinbench):
    renamed = twinbench.folder / "mine.so"
    renamed.write_bytes((FIXTURES / "echo.so").read_bytes().replace(b"echo", b"copy"))
    twinbench.environment["TWINBENCH_PLUGIN_PATH"] = str(renamed)
    listed = twinbench.json("list")
    assert listed["conflicts"] == []
    assert [one["name"] for one in listed["problems"] if one["replaces_shipped"]] == ["copy"]
    assert f"It comes from {renamed}, and replaces the shipped problem" in twinbench("list")
    twinbench.write("mine.yaml", echo_spec("good", "1").replace("echo", "copy"))
    assert [case["status"] for case in twinbench.json("run", "mine.yaml")["cases"]] == ["passed"]

    twinbench.write("fill.yaml", "studies: {problem: fill, implementations: cpu}")
    run = twinbench.json("run", "fill.yaml", "--set", "measure.rounds=1")
    assert "copy" in [limit["name"] for limit in run["run"]["machines"][0]["limits"]]
