"""What the tests of all three languages share."""

import json
import subprocess

import pytest

np = pytest.importorskip("numpy")

# Each shipped problem, with inputs that follow from the seed and outputs of every rank.
POINTS = [
    ("poisson", {"rate": 3, "rate_max": 300, "samples": 1000}),
    ("particle_filter", {"particles": 64, "steps": 5, "filters": 2, "times": [1, 3]}),
    ("cholera", {"particles": 64, "steps": 3}),
    ("measles", {"particles": 64, "steps": 3, "simulate": True}),
    ("cubature", {"dimensions": 3, "method": "vegas", "rtol": 0.01}),
    ("pomdp_rollout", {"episodes": 100, "returns": True, "policy": "listen"}),
    ("pomcp", {"episodes": 3, "horizon": 4, "simulations": 20}),
    ("genetic", {"runs": 2, "population": 16, "generations": 3, "keep_populations": True}),
    ("fill", {"words": 1024}),
    ("copy", {"words": 1024}),
    ("transfer", {"words": 1024}),
    ("multiply_add", {}),
    ("launch", {}),
]
SEED = 7

# Its output is its input with 10 times the row and 100 times the column added, so a mix-up shows.
GRID = """
import numpy as np
import twinbench as tb

@tb.problem(parameters={"rows": 2}, reference="plain")
def grid(point):
    shape = point.parameters["rows"], 3
    x = np.random.default_rng(point.seed).integers(0, 10, shape).astype(np.float32)
    x[0, 1] = np.nan
    point.add_input("x", x)
    point.add_output("y", shape, np.float32)

@tb.implementation("grid")
def plain(call):
    row, column = np.indices(call.shapes["y"])
    return {"y": call.inputs["x"] + 10 * row + 100 * column}
"""


def saved_outputs(twinbench):
    """For each of POINTS, the arrays that `run --save-outputs` gives."""
    studies = [
        {"problem": name, "implementations": "cpu", "parameters": values} for name, values in POINTS
    ]
    spec = json.dumps({"seed": SEED, "studies": studies})
    assert len(twinbench.cases(spec, "--check-only", "--save-outputs", "saved")) == len(POINTS)
    folders = [twinbench.folder / f"saved/{number}" for number in range(len(POINTS))]
    return [{file.stem: np.load(file) for file in folder.iterdir()} for folder in folders]


def assert_same_as_saved(twinbench):
    """For a language that wrote each output's doubles, by columns, to the file N_NAME."""
    for number, arrays in enumerate(saved_outputs(twinbench)):
        written = {
            file.name.partition("_")[2]: np.fromfile(file)
            for file in twinbench.folder.glob(f"{number}_*")
        }
        assert written.keys() == arrays.keys()
        for name, array in arrays.items():
            assert written[name].tobytes() == array.astype(float).tobytes(order="F"), name


def output_of(*words, **options):
    result = subprocess.run(words, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def statuses_of_scripts(twinbench, interpreter, scripts):
    """Runs each script as an implementation of `grid`."""
    twinbench.write("grid.py", GRID)
    entries = []
    for name, script in scripts.items():
        twinbench.write(f"mine/{name}", script)
        entries.append({"problem": "grid", "name": name, "command": [*interpreter, name]})
    twinbench.write("mine/plugin.yaml", json.dumps({"implementations": entries}))
    spec = f"studies: {{problem: grid, implementations: {list(scripts)}}}"
    cases = twinbench.cases(
        spec, "--check-only", "--plugin-path=grid.py", "--plugin-path=mine", code=1
    )
    return {case["implementation"]: f"{case['status']}: {case['reason']}" for case in cases}
