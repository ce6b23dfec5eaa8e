"""Plots how POMCP's return on RockSample grows with its simulations, into pomcp_sweep.png."""

import matplotlib.pyplot as plt
import twinbench as tb

simulations = [16, 64, 256, 1024]
plan = tb.load("pomcp", "cpu", model="rocksample", episodes=64, horizon=60)  # or "cuda"
returns = plan(seed=1, vary="simulations", values=simulations)["returns"]  # [values, episodes]

means = returns.mean(axis=1)
errors = returns.std(axis=1, ddof=1) / returns.shape[1] ** 0.5
for count, mean, error in zip(simulations, means, errors, strict=True):
    print(f"{count:5} simulations earn {mean:5.1f} +- {error:.1f}")

plt.errorbar(simulations, means, errors, marker="o")
plt.xscale("log", base=2)
plt.xlabel("Simulations for each move")
plt.ylabel("Mean discounted return")
plt.savefig("pomcp_sweep.png")
