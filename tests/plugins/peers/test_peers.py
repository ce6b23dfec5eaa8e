"""The Python peers, on the CPU. CuPy has no CPU, so only a GPU tests that peer."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from program import ROOT

JAX = Path(__file__).resolve().parents[3] / "build/jax/bin/python3"
POISSON = "[{rate: 30, samples: 1e5}, {rate: 1, rate_max: 100, samples: 1e5}]"

EVOLUTION = "[{method: differential_evolution, dimensions: 3, runs: 3, target_cost: 1e-3}]"
INTEGRALS = """[{expression: "if(x1 < 2, exp(-p1 * x1^2), 0) * erf(2)", vary: p1, values: [1, 9]},
  {expression: "sum(a * x^2) + atan(x1) * p1", a: [1, 2], p: 3, rtol: 1e-8}]"""


@pytest.mark.parametrize(
    ("peer", "problem", "points"),
    [
        ("torch", "poisson", POISSON),
        ("jax", "poisson", POISSON),
        ("jax", "particle_filter", "[{model: stochastic_volatility, particles: 4096, steps: 20}]"),
        ("jax", "pomdp_rollout", "[{model: rocksample, episodes: 1e4}]"),
        ("scipy", "genetic", EVOLUTION),
        ("evosax", "genetic", EVOLUTION),
        ("scipy", "cubature", INTEGRALS),
        ("quadax", "cubature", INTEGRALS),
        ("jax", "genetic", "[{generations: 20, runs: 8, keep_populations: true}]"),
    ],
)
def test_a_peer_passes_the_checks_of_its_problem(twinbench, peer, problem, points):
    python = JAX if peer != "torch" and JAX.exists() else Path(sys.executable)
    if subprocess.run([python, "-c", f"import {peer}"], check=False).returncode != 0:
        pytest.skip(f"{peer} is not installed")
    folder = twinbench.folder / "peer"
    shutil.copytree(ROOT / "lib/twinbench/plugins" / peer, folder)
    manifest = (folder / "plugin.yaml").read_text().replace("device: cuda", "device: cpu")
    twinbench.write("peer/plugin.yaml", manifest.replace(f"name: {peer}", "name: on_cpu"))
    twinbench.environment |= {
        "TWINBENCH_PLUGIN_PATH": str(folder),
        "TWINBENCH_PYTHON": str(python),
        "CUDA_VISIBLE_DEVICES": "",
        "XDG_CACHE_HOME": str(twinbench.folder / "cache"),
    }
    twinbench.write(
        "s.yaml", f"studies: {{problem: {problem}, implementations: on_cpu, points: {points}}}"
    )
    cases = twinbench.json("run", "s.yaml", "--check-only")["cases"]
    assert {(case["status"], case["library"].split()[0]) for case in cases} == {("passed", peer)}
    kept_code = any((twinbench.folder / "cache/twinbench/jax").glob("*"))
    assert kept_code == (peer in {"jax", "evosax", "quadax"})
