"""pypomp's own cholera and measles models, with a set of parameters for each filter of a batch."""

import importlib
import importlib.metadata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np
import pandas as pd
import pypomp
from jax_setup import keep_compiled_code
from twinbench import Arrays, Call, Declined

LIBRARY = f"pypomp {importlib.metadata.version('pypomp')}, jax {jax.__version__}"


@dataclass
class Batch:
    device: Any
    theta: Any
    model: Any = None
    """It is made at the first call, which brings the times and the covariates."""


def numbered(name: str, theirs: str) -> dict[str, str]:
    return {f"{name}{place}": other for place, other in enumerate(theirs.split(), 1)}


# From our names of parameters to theirs.
CHOLERA = {
    **{name: name for name in ("gamma", "epsilon", "rho", "beta_trend", "tau", "alpha", "delta")},
    **{"mortality": "m", "severe": "c", "noise": "sigma"},
    **numbered("log_beta", "bs1 bs2 bs3 bs4 bs5 bs6"),
    **numbered("omega", "omegas1 omegas2 omegas3 omegas4 omegas5 omegas6"),
    **numbered("initial", "S_0 I_0 Y_0 R1_0 R2_0 R3_0"),
}
MEASLES = {
    **{name: name for name in ("sigma", "gamma", "iota", "rho", "psi", "cohort", "mu", "alpha")},
    **{"amplitude": "amplitude", "reproduction_number": "R0", "noise": "sigmaSE"},
    **numbered("initial", "S_0 E_0 I_0 R_0"),
}


def parameter_sets(point: Mapping[str, Any], names: dict[str, str]) -> Any:
    """A row for each filter, under pypomp's names."""
    sets = pd.DataFrame({point["vary"]: point["values"]} if "vary" in point else None)
    if "parameter_sets" in point:
        sets = pd.read_csv(point["parameter_sets"]).rename(columns=str.lower)
        if not set(sets.columns) <= set(names):
            raise Declined("it reads parameter_sets only with commas, under a plain header")
    table = pd.DataFrame(index=range(max(len(sets), 1)))
    for ours, theirs in names.items():
        if ours in sets or ours in point:
            table[theirs] = sets[ours] if ours in sets else point[ours]
        else:
            vector = point[ours[:-1]]
            table[theirs] = vector[(int(ours[-1]) - 1) % len(vector)]
        if theirs.startswith("omegas"):
            table[theirs] = np.log(table[theirs])
    return table.loc[table.index.repeat(point["filters"])].astype(float)


def setup(call: Call) -> Batch:
    point = call.parameters
    if "states" in call.shapes or "trajectories" in call.shapes or point["ess_threshold"] < 1:
        raise Declined("it resamples at every step, and records neither snapshots nor paths")
    if call.device == "cuda" and jax.default_backend() != "gpu":
        raise Declined("this JAX runs on the CPU")
    keep_compiled_code()
    jax.config.update("jax_enable_x64", point["precision"] == "double")
    table = parameter_sets(point, CHOLERA if "severe" in point else MEASLES)
    device = jax.devices("gpu" if call.device == "cuda" else "cpu")[0]
    return Batch(device, pypomp.PompParameters(table.to_dict("records")))


def make_model(call: Call) -> Any:
    if "severe" in call.parameters:
        source = importlib.import_module("pypomp.models.dacca")
        parts = {name: getattr(source, f"_{name}") for name in ("rinit", "rproc", "dmeas")}
        observed, covariates = "deaths", "trend dpopdt pop seas1 seas2 seas3 seas4 seas5 seas6"
    else:
        source = importlib.import_module("pypomp.models.measles.model_001")
        parts = {name: getattr(source, name) for name in ("rinit", "rproc", "dmeas")}
        observed, covariates = "cases", "pop birthrate"
    instants, firsts = np.array(call.inputs["instants"]), call.inputs["firsts"]
    times, rows = np.unique(instants[:, 0], return_index=True)
    substeps = set(np.diff(firsts) - 1)
    return pypomp.Pomp(
        ys=pd.DataFrame({observed: 0.0}, index=instants[firsts[1:] - 1, 0]),
        theta=call.state.theta,
        statenames=source.statenames,
        accumvars=source.accumvars,
        t0=times[0],
        covars=pd.DataFrame(instants[rows, 2:], index=times, columns=covariates.split()),
        **({"nstep": int(*substeps)} if len(substeps) == 1 else {"dt": call.parameters["dt"]}),
        **parts,
    )


def run(call: Call) -> Arrays:
    batch: Batch = call.state
    observations = np.array(call.inputs["observations"], float)
    if "severe" in call.parameters and np.isnan(observations).any():
        raise Declined("its cholera model cannot skip a missing observation")
    with jax.default_device(batch.device):
        batch.model = batch.model or make_model(call)
        batch.model.ys.iloc[:, 0] = observations
        key = jax.random.wrap_key_data(np.array(divmod(call.seed, 1 << 32), np.uint32))
        batch.model.pfilter(J=call.parameters["particles"], theta=batch.theta, key=key, CLL=True)
    result = batch.model.results_history.last()
    batch.model.results_history.clear()
    running = np.cumsum(result.CLL_da.to_numpy()[:, 0], axis=1, dtype=float)
    return {"log_likelihood": running[:, -1], "running_log_likelihood": running}
