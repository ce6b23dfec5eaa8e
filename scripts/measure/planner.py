"""How well POMCP plays on the GPU, how long one decision takes, and how small batches compare.

usage: python3 scripts/measure/planner.py PROGRAM

A return is the mean of 1,000 episodes, with its standard error. A decision is the first of one
episode, which has the most rocks to weigh. Each time is a whole call's, from the host to the host.
"""

from typing import Any

from measuring import median_time, module_of, program_argument


def print_play(tb: Any, simulations: int, **model: Any) -> None:
    returns = tb.load("pomcp", "cuda", episodes=1000, simulations=simulations, **model)()["returns"]
    error = returns.std() / returns.size**0.5
    times = []
    for device in ("cuda", "cpu"):
        decide = tb.load("pomcp", device, episodes=1, horizon=1, simulations=simulations, **model)
        decide()
        times.append(median_time(decide)[0])
    print(
        *model.values(),
        f"{simulations} simulations: {returns.mean():.2f} ± {error:.2f};",
        f"a decision takes {1e3 * times[0]:.3g} ms on the GPU and {1e3 * times[1]:.3g} on the CPU",
    )


def print_rate(tb: Any, device: str, simulations: int = 1000, **point: Any) -> None:
    play = tb.load("pomcp", device, model="rocksample", simulations=simulations, **point)
    play()
    seconds, outputs = median_time(play)
    rate = outputs["moves"].sum() * simulations / seconds
    print(device, point, f"{simulations} simulations: {seconds:.4g} s, {rate:.3g} a second")


def main() -> None:
    tb = module_of(program_argument(__doc__))
    print_play(tb, 1000, model="tiger")
    for size in (7, 11, 15):
        for simulations in (1000, 16384):
            print_play(tb, simulations, model="rocksample", size=size)
    for device in ("cuda", "cpu"):
        for simulations in (2**16, 2**18):
            print_rate(tb, device, simulations, episodes=1, horizon=1)
        print_rate(tb, device, episodes=64)
        print_rate(tb, device, episodes=4096)
    print_rate(tb, "cuda", episodes=2**16, rollout="random", parallel_simulations=1)


if __name__ == "__main__":
    main()
