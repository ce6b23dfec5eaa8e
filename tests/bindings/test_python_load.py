"""`load` calls a problem in this process."""

import os
import re
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from languages import GRID, POINTS, SEED, np, output_of, saved_outputs
from program import CHECKOUT, FIXTURES


def bits(arrays):
    return {name: (array.dtype, array.shape, array.tobytes()) for name, array in arrays.items()}


def test_every_shipped_problem_gives_the_bits_of_a_run(twinbench, tb):
    del twinbench.environment["TWINBENCH_PLUGIN_PATH"]
    assert {one["name"] for one in twinbench.json("list")["problems"]} == dict(POINTS).keys()
    for (problem, values), saved in zip(POINTS, saved_outputs(twinbench), strict=True):
        assert bits(tb.load(problem, **values)(seed=SEED)) == bits(saved), problem


@pytest.mark.parametrize(
    ("problem", "changes"),
    [
        ("poisson", [{"rate": 5}, {"samples": 10}, {"threads": 1}]),
        ("particle_filter", [{"persistence": 0.5}, {"particles": 8}, {"precision": "double"}]),
        ("cubature", [{"u": 0.1}, {"upper": [1, 2, 3]}, {"integrand": "oscillatory"}]),
        ("pomdp_rollout", [{"listen_reward": -2}, {"horizon": 3}]),
        ("pomcp", [{"accuracy": 0.6}, {"discount": 0.5}, {"simulations": 30}]),
        ("genetic", [{"upper": 1}]),
    ],
)
def test_a_changed_parameter_gives_the_bits_of_a_new_load_for_that_call_alone(tb, problem, changes):
    values = dict(POINTS)[problem]
    loaded = tb.load(problem, **values)
    usual = bits(loaded(seed=1))
    changed = {}
    for change in changes:
        changed |= change
        assert bits(loaded(seed=1, **changed)) == bits(tb.load(problem, **values | changed)(seed=1))
        assert bits(loaded(seed=1, **changed)) != usual
    assert bits(loaded(seed=1)) == usual


def test_a_model_of_ones_own_takes_frames_and_arrays(tb):
    pd = pytest.importorskip("pandas")
    file = CHECKOUT / "examples/own_filter/counts.csv"
    counts = pd.read_csv(file)["count"]
    dated = pd.Series(
        counts.to_numpy(), pd.date_range("2026-01-01", periods=len(counts)), name="count"
    )
    ricker = tb.load(
        "ricker", plugins=FIXTURES / "ricker.so", data=file, column="count", particles=64
    )
    expected = bits(ricker(growth=2.1))
    for data in (
        pd.read_csv(file),
        counts,
        dated[::-1],
        counts.to_numpy(),
        {"count": list(counts)},
    ):
        assert bits(ricker(growth=2.1, data=data)) == expected
    assert bits(ricker(growth=2.1, observations=np.repeat(counts, 2).to_numpy()[::2])) == expected
    gaps = counts.astype("Int64").mask(counts.index == 3)
    with_gap = bits(ricker(data=gaps))
    assert with_gap == bits(ricker(data=gaps.to_frame())) != bits(ricker())
    assert with_gap == bits(ricker(observations=np.ma.array(counts, mask=counts.index == 3)))
    with pytest.raises(tb.InputError, match="the given data, line 3: 'many'"):
        ricker(data={"count": [1, "many"]})


def test_an_array_of_rates_is_read_anew_by_each_call(tb):
    rates = np.full(1000, 5, np.float32)
    draw = tb.load("poisson", rates=rates)
    rates[:] = 50
    means = [
        draw(**given)["counts"].mean() for given in ({"rates": rates}, {}, {"rates": rates[:10]})
    ]
    assert means == pytest.approx([50, 5, 50], rel=0.2)
    rates[7] = -1
    for _ in range(2):
        with pytest.raises(tb.InputError, match="the rate at index 7 is negative"):
            draw(rates=rates)
        draw()


def test_a_file_that_is_written_again_is_read_again(tb):
    for rate in (5.0, 50.0):
        np.save("rates.npy", np.full(1000, rate))
        assert tb.load("poisson", rates="rates.npy")()["counts"].mean() == pytest.approx(
            rate, rel=0.1
        )


@pytest.mark.parametrize(
    "bad",
    [
        {"rat": 1},
        {"rate": -1},
        {"samples": 1.5},
        {"method": "bets"},
        {"rate_max": 1},
        {"threads": 0},
    ],
)
def test_bad_input_raises_the_command_lines_message(twinbench, tb, bad):
    group = "settings" if "threads" in bad else "parameters"
    twinbench.write("s.yaml", f"studies: {{problem: poisson, {group}: {bad}}}")
    message = re.sub(
        r"^twinbench: s.yaml:\d+:\d+: ", "", twinbench("run", "s.yaml", code=2).strip()
    )
    draw = tb.load("poisson", samples=10)
    with pytest.raises(ValueError, match=f"^{re.escape(message)}$"):
        draw(**bad)
    assert draw()["counts"].shape == (10,)


@pytest.mark.parametrize(
    ("problem", "bad", "cause"),
    [
        ("poisson", {"seed": -1}, "seed must be"),
        ("poisson", {"seed": "x"}, "seed must be"),
        ("poisson", {"rate": [1, 2]}, "must be one value"),
        ("poisson", {"rate": float("nan")}, "rate must be"),
        ("poisson", {"rate": object()}, "not an array of numbers"),
        ("poisson", {"method": "auto\0"}, "zero byte"),
        ("poisson", {"rates": "absent.npy"}, "cannot read"),
        ("poisson", {"samples": 2**40}, "out of memory"),
        ("particle_filter", {"observations": [1, 2]}, r"make it float32\[100\]"),
        ("particle_filter", {"observations": [1j] * 100}, "cannot hold"),
        ("particle_filter", {"observations": [1e300] * 100}, "infinite"),
        ("pomdp_rollout", {"policy": "listen", "action": 99}, "must be an array"),
        ("pomdp_rollout", {"policy": "listen", "action": [99]}, "follows from the parameters"),
    ],
)
def test_other_bad_input_names_its_cause(tb, problem, bad, cause):
    with pytest.raises(tb.Error, match=cause):
        tb.load(problem)(**bad)


def test_what_cannot_be_loaded_says_why(tb):
    with pytest.raises(tb.InputError, match="did you mean 'poisson'"):
        tb.load("poison")
    with pytest.raises(tb.InputError, match="declines: not today"):
        tb.load("echo", "declines")
    with pytest.raises(tb.Error, match="it was not built"):
        tb.load("echo", "unbuilt")


def test_the_docstring_lists_the_parameters(tb):
    assert re.search(r"rate_max +real", tb.load("poisson").__doc__)


def test_any_plugin_is_called_with_its_own_transfers_lengths_and_shortfalls(tb):
    assert tb.load("echo", "carrier", length=3)(seed=1).keys() == {"copy"}
    unaligned = np.arange(4, dtype=np.int32)[1:]
    answer = tb.load("echo", "good", length=3)(values=unaligned)
    assert (list(answer["copy"]), list(answer["extra"])) == ([1, 2, 3], [])
    with pytest.warns(tb.UnconvergedWarning, match="the budget ran out"):
        tb.load("echo", "gives_up")()


def test_problems_and_implementations_in_python_are_loaded(twinbench, tb):
    twinbench.write("grid.py", GRID)
    grid = tb.load("grid", plugins=["grid.py"])
    assert grid(x=[[0, 0, 1]] * 3, rows=3)["y"][2].tolist() == [20, 120, 221]
    assert not np.array_equal(grid(seed=1)["y"][1], grid(seed=2)["y"][1])
    assert tb.load("poisson", "numpy", rate=4)()["counts"].mean() == pytest.approx(4, rel=0.01)

    @tb.implementation("poisson")
    def unlucky(call):
        raise KeyError(call.seed)

    with pytest.raises(KeyError, match="3"):
        tb.load("poisson", "unlucky")(seed=3)


def test_a_call_releases_the_gil_and_leaves_other_children_alone(tb):
    child = subprocess.Popen(["sleep", "60"])
    Path("hold").touch()
    held = tb.load("echo", "held", length=3)
    caller = threading.Thread(target=held, daemon=True)
    caller.start()
    while not Path("worker.pid").exists():
        pass
    Path("hold").unlink()
    caller.join()
    assert child.poll() is None
    child.kill()


def test_calls_on_one_object_take_turns(tb):
    draw = tb.load("poisson", threads=1)

    def draw_some(number):
        return bits(draw(seed=number, samples=1000 + number % 3, rate=number))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw_some, range(100))) == list(map(draw_some, range(100)))


def test_many_calls_do_not_grow_in_memory(tb):
    def resident_after(calls):
        for number in range(calls):
            ricker(seed=number, growth=1 + number / calls, particles=8 + number // 100 % 2)
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")

    ricker = tb.load("ricker", plugins=FIXTURES / "ricker.so", data=[1, 2], threads=1)
    before = resident_after(2000)
    assert resident_after(20_000) - before < 200_000


def test_tensors_go_in_and_come_out(tb):
    torch = pytest.importorskip("torch")
    echo = tb.load("echo", "good", length=3, arrays="torch")
    results = [echo(values=torch.full((6,), number)[::2])["copy"] for number in range(8)]
    del echo
    assert [result.tolist() for result in results] == [[number] * 3 for number in range(8)]


def test_outputs_stay_on_the_device_and_go_back_in(twinbench):
    shutil.copy(CHECKOUT / "tests/bindings/mock_cupy.py", twinbench.folder / "cupy.py")
    script = """
import twinbench as tb
staying = tb.load("echo", "device", length=3, arrays="cupy")
first, second = (staying(values=values)["copy"] for values in ([4, 5, 6], [7, 8, 9]))
for name in ("device", "good"):
    print(first.device, *tb.load("echo", name, length=3)(values=first)["copy"])
"""
    environment = os.environ | {"LD_LIBRARY_PATH": str(FIXTURES / "mock_driver")}
    assert output_of(sys.executable, "-c", script, env=environment) == "(2, 0) 4 5 6\n" * 2


def test_the_example_plots_a_sweep(twinbench):
    pytest.importorskip("matplotlib")
    text = output_of(sys.executable, CHECKOUT / "examples/python/pomcp_sweep.py")
    returns = [float(line.split()[3]) for line in text.splitlines()]
    assert returns[-1] > returns[0]
    assert Path("pomcp_sweep.png").read_bytes().startswith(b"\x89PNG")
