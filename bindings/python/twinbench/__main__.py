"""Serves one file to the harness. The library drives its implementations, and its problems speak
the protocol: a request and a reply on each line."""

import json
import os
import sys
import traceback
from pathlib import Path
from typing import Any, TextIO

from twinbench._call import Declined, InputError, missing_package
from twinbench._declarations import Plugin, Problem, import_plugin
from twinbench._json import to_json

PROTOCOL = 1
Message = dict[str, Any]


def libraries_of(plugin: Plugin) -> str:
    """What each case records that it ran on."""
    names = ("numpy", "torch", "triton", "cupy", "jax") if plugin.implementations else ()
    versions = [f"{name} {sys.modules[name].__version__}" for name in names if name in sys.modules]
    return str(getattr(plugin.module, "LIBRARY", ", ".join(versions)))


def serve_implementation(plugin: Plugin, replies: TextIO) -> None:
    from twinbench import _library as library
    from twinbench._steps import Steps

    steps = Steps(lambda facts: plugin.find(facts["problem"], facts["implementation"]), traces=True)
    os.dup2(replies.fileno(), sys.stdout.fileno())  # the library greets there, and then frees it
    raise library.failure(library.serve(steps.pointer, libraries_of(plugin).encode()))


def with_declared_kinds(values: Message, problem: Problem) -> Message:
    """JSON has no infinities, and does not tell whole reals from integers."""
    readers: dict[str, Any] = {"real": float, "vector": lambda numbers: list(map(float, numbers))}
    kinds = {name: keys["kind"] for name, keys in problem.entry["parameters"].items()}
    return {
        name: readers[kinds[name]](value) if kinds[name] in readers else value
        for name, value in values.items()
    }


def answer(plugin: Plugin, script: Path, request: Message) -> Message:
    from twinbench._points import Answer, Point, Resolution

    if request["step"] == "describe":
        return {"manifest": plugin.manifest(script)}
    if request["step"] == "start":
        raise Declined("an implementation in Python can be loaded only from Python")
    problem = plugin.problems[request["problem"]]
    request["parameters"] = with_declared_kinds(request["parameters"], problem)
    if request["step"] == "resolve" and problem.resolve:
        problem.resolve(resolution := Resolution(request))
        return resolution._reply
    if request["step"] == "check" and problem.check:
        problem.check(given := Answer(request))
        return given._reply
    problem.prepare(point := Point(request))
    point._save()
    return point._reply


def refusal(error: Exception, script: Path) -> Message:
    if isinstance(error, Declined):
        return {"status": "declined", "message": str(error)}
    if isinstance(error, InputError):
        return {
            "status": "error",
            "message": str(error),
            "parameter": getattr(error, "parameter", ""),
        }
    traceback.print_exception(error)
    lines = [
        frame.lineno
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename == str(script)
    ]
    place = f" ({script.name}, line {lines[-1]})" if lines else ""
    return {"status": "error", "message": f"{type(error).__name__}: {error}{place}"}


def serve(script: Path) -> None:
    # Whatever the file prints must not be taken for a reply.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w", 1, "utf-8", "surrogateescape")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = open(sys.stdout.fileno(), "w", 1, closefd=False)  # noqa: SIM115
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # or JAX takes most of the GPU
    try:
        plugin = import_plugin(script)
        if "TWINBENCH_WORKER" in os.environ:
            serve_implementation(plugin, replies)
    except Exception as error:
        reason = (
            Declined(missing_package(error)) if isinstance(error, ModuleNotFoundError) else error
        )
        print(to_json(refusal(reason, script)), file=replies)
        return
    print(to_json({"status": "done", "protocol": PROTOCOL}), file=replies)
    for line in sys.stdin.buffer:
        try:
            reply = to_json({"status": "done"} | answer(plugin, script, json.loads(line)))
        except Exception as error:
            reply = to_json(refusal(error, script))
        print(reply, file=replies)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage, in a plugin.yaml: command: [python3, -m, twinbench, FILE]")
    serve(Path(sys.argv[1]).absolute())
