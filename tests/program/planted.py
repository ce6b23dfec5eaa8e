"""Records of runs whose true times are known."""

import random
import statistics

HOSTILE = ["</script><b>", "=1+1", "a_b & 50%", "\x1b[2J\"'|\\{x}]]>\uffff\nline"]


def timing(seconds, rounds, noise, chance):
    times = [seconds * chance.lognormvariate(0, noise) for _ in range(rounds)]
    ordered = sorted(times)
    low, high = (ordered[0], ordered[-1]) if rounds >= 6 else (None, None)
    return {"median": statistics.median(times), "low": low, "high": high, "rounds": times}


def case(
    implementation,
    parameters,
    compute,
    *,
    transfer=0.0,
    setup=0.0,
    settings=None,
    seed=0,
    rounds=10,
    noise=0.01,
    defaults=None,
    **more,
):
    keys = ",".join(
        f"{key}={value}" for key, value in sorted({**parameters, **(settings or {})}.items())
    )
    problem = more.get("problem", "planted")
    name = f"{problem}/{implementation}/{keys}"
    chance = random.Random(f"{name} {seed}")
    times = timing(compute, rounds, noise, chance)
    total = timing(compute + transfer, rounds, noise, chance) if transfer else times
    return {
        "name": name,
        "problem": problem,
        "revision": 1,
        "implementation": implementation,
        "device": "cuda" if implementation.startswith("cuda") else "cpu",
        "plugin": 0,
        "machine": 0,
        "seed": seed,
        "calls": 5,
        "parameters": {**parameters, **(defaults or {})},
        "settings": settings or {},
        "status": "passed",
        "reason": "",
        "checks": [{"name": "error", "value": 0.5, "limit": 1}],
        "metrics": {},
        "digest": "0",
        "work": {"count": parameters.get("size", 1), "unit": "items"},
        "seconds": {"setup": setup, "compute": times, "total": total},
        **more,
    }


def run_of(cases, **header):
    cpu = {
        "model": "Planted",
        "instruction_set": "avx2",
        "threads": 4,
        "clock_mhz": 1,
        "governor": "",
    }
    return {
        "format": 1,
        "run": {
            "id": "planted",
            "name": "planted",
            "started": "2026-01-31T02:00:00Z",
            "complete": True,
            "spec": "",
            "overrides": [],
            "commit": "",
            "method": 1,
            "machines": [{"host": "host", "system": "Linux", "memory_bytes": 1, "cpu": cpu}],
            "plugins": [{"name": "planted", "version": "1", "path": "", "hash": "", "build": ""}],
            **header,
        },
        "cases": cases,
    }


def crossover_cases(sizes=(100, 1000, 10**4, 10**5, 10**6), parameters=None, **options):
    """The best CPU case takes 1 ns an item, and the GPU 27 us and 0.1 ns: they meet at 30,000.

    Transfers add 0.8 ns an item, which moves that to 270,000.
    """
    cases = []
    for size in sizes:
        point = {"size": size, **(parameters or {})}
        cases += [
            case("cpu", point, 4e-9 * size, settings={"threads": 1}, **options),
            case("cpu", point, 1e-9 * size, settings={"threads": 4}, **options),
            case(
                "cuda",
                point,
                27e-6 + 1e-10 * size,
                transfer=8e-10 * size,
                setup=0.1,
                settings={"block": 256},
                **options,
            ),
            case(
                "cuda",
                point,
                54e-6 + 2e-10 * size,
                transfer=8e-10 * size,
                setup=0.1,
                settings={"block": 32},
                **options,
            ),
        ]
    return cases


def hostile_run():
    """Every field that a user or a plugin can write holds each of the hostile texts."""
    cases = []
    for text in HOSTILE:
        metrics = {text: "nan", "big": "inf", "sweep": [1, "-inf", "nan"]}
        extra = {"problem": text, "metrics": metrics, "work": {"count": "inf", "unit": text}}
        batch = {"vary": text, "values": [1, 2, 3]}
        cases += crossover_cases(parameters={"label": text}, defaults=batch, **extra)
        check = {"name": text, "value": "nan", "limit": 1, "detail": text}
        cases += [
            case(
                text,
                {text: size},
                1e-3,
                status="wrong",
                reason=text,
                checks=[check],
                library=text,
                flags=[{"kind": text, "detail": text, "rounds": [0]}],
                **extra,
            )
            for size in (1, 2)
        ]
    everything = " ".join(HOSTILE)
    files = [{"path": everything, "hash": everything}]
    return run_of(
        cases,
        name=everything,
        spec=everything,
        commit=everything,
        id=everything,
        started=everything,
        overrides=HOSTILE,
        files=files,
    )
