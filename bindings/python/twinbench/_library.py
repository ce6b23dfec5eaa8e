"""The functions of <twinbench/bindings.h>."""

import ctypes
import os
from collections.abc import Iterator
from ctypes import POINTER, c_char_p, c_double, c_int32, c_int64, c_uint64, c_void_p
from typing import Any

from twinbench._call import Error, InputError
from twinbench._installation import find_root

DONE, UNCONVERGED, DECLINED, ERROR = range(4)
SHORTENED = 2
BAD_INPUT = -2
FACTS, PARAMETERS, SETTINGS, INPUTS, OUTPUTS, RESULTS = range(6)


class View(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("text", c_char_p),
        ("type", c_int32),
        ("rank", c_int32),
        ("shape", POINTER(c_int64)),
        ("data", c_void_p),
        ("on_device", c_int32),
    )


Step = ctypes.CFUNCTYPE(c_int32, c_void_p, c_int32, c_uint64)

PATH = str(find_root() / "lib/twinbench/libtwinbench.so")
# A function of the first keeps the GIL, since it is quicker than getting the GIL back.
quick, slow = ctypes.PyDLL(PATH), ctypes.CDLL(PATH)


def bind(library: ctypes.CDLL, name: str, *arguments: Any, result: Any = c_int32) -> Any:
    function = library[f"twinbench_{name}"]
    function.argtypes, function.restype = arguments, result
    return function


message = bind(quick, "message", result=c_char_p)
view = bind(quick, "view", c_void_p, c_int32, c_int32, result=POINTER(View))
export = bind(quick, "export", c_void_p, result=c_void_p)
release = bind(quick, "release", c_void_p, result=None)
put_number = bind(quick, "put_number", c_void_p, c_char_p, c_double)
put_text = bind(quick, "put_text", c_void_p, c_char_p, c_char_p)
put_table = bind(quick, "put_table", c_void_p, c_char_p, c_char_p)
put_array = bind(quick, "put_array", c_void_p, c_char_p, c_int32, c_int32, *[c_void_p] * 3)
put_tensor = bind(quick, "put_tensor", c_void_p, c_char_p, c_void_p)
say = bind(quick, "say", c_void_p, c_char_p, result=None)
want_device_inputs = bind(quick, "want_device_inputs", c_void_p, result=None)
begin = bind(quick, "begin", c_void_p, result=None)
serve = bind(slow, "serve", Step, c_char_p)
open_problem = bind(slow, "open", c_char_p, c_char_p, c_void_p, Step, c_void_p)
close = bind(slow, "close", c_void_p, result=None)
keep = bind(slow, "keep", c_void_p)
plan = bind(slow, "plan", c_void_p, c_double)
call = bind(slow, "call", c_void_p, c_void_p, c_int32)


def failure(status: int) -> Error:
    return (InputError if status == BAD_INPUT else Error)(message().decode())


def as_bytes(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise InputError(f"{text!r:.80} has a zero byte")
    return encoded


def views(exchange: int, group: int) -> Iterator[tuple[str, View]]:
    """Each is the exchange's current view until the next is asked for."""
    index = 0
    while found := view(exchange, group, index):
        yield found[0].name.decode(), found[0]
        index += 1
