"""Fits outbreak.cpp by particle MCMC, with all chains in one batch, and plots posterior.png.

usage: python3 fit.py [cpu | cuda]
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import numpy.typing as npt
import twinbench as tb

CHAINS, ITERATIONS, DAYS = 16, 200, 50
TRUTH = {"beta": 0.45, "gamma": 0.18}
PRIOR_MEDIANS, PRIOR_SPREAD = np.array([0.4, 0.2]), 0.5  # of log-normal priors
Matrix = npt.NDArray[np.float64]

device = sys.argv[1] if len(sys.argv) > 1 else "cpu"
model = Path(__file__).with_name("outbreak.cpp")
simulate = tb.load("outbreak", device, plugins=model, simulate=True, particles=1, steps=DAYS)
cases, admissions = simulate(seed=1, **TRUTH)["simulated"][:, 0, 0].T
data = {"time": np.arange(1, DAYS + 1), "cases": cases, "admissions": admissions}
run_filters = tb.load("outbreak", device, plugins=model, data=data, particles=256)


def log_posterior(logs: Matrix, seed: int) -> Matrix:
    """For each chain's row of log-parameters."""
    sets = dict(zip(TRUTH, np.exp(logs).T, strict=True))
    prior = -0.5 * (((logs - np.log(PRIOR_MEDIANS)) / PRIOR_SPREAD) ** 2).sum(axis=1)
    result: Matrix = prior + run_filters(seed=seed, parameter_sets=sets)["log_likelihood"]
    return result


random = np.random.default_rng(1)
logs = np.log(PRIOR_MEDIANS) + random.normal(0, 0.2, (CHAINS, 2))
scores = log_posterior(logs, 0)
kept = []
for iteration in range(1, ITERATIONS + 1):
    warm = iteration > ITERATIONS // 2
    if not warm:  # Proposals take their shape from the chains, and a straggler joins the best.
        shape = np.cov(logs.T) + 1e-5 * np.eye(2)
        worst, best = scores.argmin(), scores.argmax()
        if scores[worst] < scores[best] - 10:
            logs[worst], scores[worst] = logs[best], scores[best]
    proposed = logs + random.multivariate_normal([0, 0], shape, CHAINS)
    proposed_scores = log_posterior(proposed, iteration)
    accepted = np.log(random.uniform(size=CHAINS)) < proposed_scores - scores
    logs[accepted], scores[accepted] = proposed[accepted], proposed_scores[accepted]
    if warm:
        kept.append(np.exp(logs))

draws = np.concatenate(kept)
for (name, truth), column in zip(TRUTH.items(), draws.T, strict=True):
    low, median, high = np.quantile(column, [0.005, 0.5, 0.995])
    print(f"{name} {median:.3f}, 99% from {low:.3f} to {high:.3f}; the data had {truth}")

plt.scatter(*draws.T, s=6, alpha=0.3, label="Posterior")
plt.scatter(*TRUTH.values(), marker="+", s=200, color="black", label="Truth")
plt.xlabel("beta")
plt.ylabel("gamma")
plt.legend()
plt.savefig("posterior.png")
