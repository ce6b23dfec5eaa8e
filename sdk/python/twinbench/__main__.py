"""Serves one implementation file to the harness: a request and a reply on each line."""

import importlib.util
import json
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from twinbench import Declined

PROTOCOL = 1


def reply(**fields: Any) -> None:
    print(json.dumps(fields), flush=True)


def report(error: Exception) -> None:
    traceback.print_exception(error)
    reply(status="error", message=f"{type(error).__name__}: {error}")


def import_file(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location("twinbench_implementation", path)
    if spec is None or spec.loader is None:
        raise ValueError(f"{path} is not a Python file")
    module = importlib.util.module_from_spec(spec)
    sys.modules[spec.name] = module
    spec.loader.exec_module(module)
    return module


def serve(path: Path) -> None:
    try:
        # Imported here, so that a missing NumPy is a reason to skip like any other package.
        from twinbench._steps import Steps

        module = import_file(path)
        steps = Steps(module)
        reply(status="done", protocol=PROTOCOL, library=str(getattr(module, "LIBRARY", "")))
        for line in sys.stdin:
            request = json.loads(line)
            reply(**{"status": "done", **(getattr(steps, request["step"])(request) or {})})
    except ModuleNotFoundError as error:
        message = f"the Python package '{error.name}' is not installed for {sys.executable}"
        reply(status="declined", message=message)
    except Declined as declined:
        reply(status="declined", message=str(declined))
    except Exception as error:
        report(error)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage, in a plugin.yaml: command: [python3, -m, twinbench, FILE]")
    serve(Path(sys.argv[1]))
