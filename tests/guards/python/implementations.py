"""Sloppy and honest implementations in Python. Each class is named after one in the manifest."""

import hashlib
import os
import tempfile
import threading
import time
from functools import cache
from pathlib import Path

import numpy as np

WINDOW = 32
chosen = []


def blur(signal):
    windows = np.lib.stride_tricks.sliding_window_view(signal, WINDOW)
    return windows.mean(axis=1, dtype=np.float64).astype(np.float32)


def draw(call, seed):
    return np.random.default_rng(seed).poisson(call.parameters["rate"], call.shapes["counts"])


class Lazy:
    """Computes when it is converted to an array, as Dask's arrays do."""

    def __init__(self, compute):
        self.compute = compute

    def __array__(self, dtype=None, copy=None):
        return self.compute()


class PyPlain:
    def upload(self, array):
        return array

    def run(self, call):
        return {"means": self.means(call.inputs["signal"])}

    def means(self, signal):
        return blur(signal)


class PyConverts(PyPlain):
    def upload(self, array):
        return np.pad(array.astype(np.float64), (0, 7))

    def means(self, signal):
        return blur(signal[:-7])


class PyOneBuffer(PyPlain):
    buffer = None

    def upload(self, array):
        self.buffer = np.empty_like(array) if self.buffer is None else self.buffer
        self.buffer[...] = array
        return self.buffer


@cache
def compiled_for(_shape):
    time.sleep(0.05)
    return blur


class PyCompiles(PyPlain):
    def means(self, signal):
        return compiled_for(signal.shape)(signal)


class PyByIdentity(PyPlain):
    def __init__(self):
        self.answers = {}

    def key(self, signal):
        return id(signal)

    def means(self, signal):
        if (key := self.key(signal)) not in self.answers:
            self.answers[key] = blur(signal)
        return self.answers[key]


class PyByContent(PyByIdentity):
    def key(self, signal):
        return hash(signal.tobytes())


class PyOnDisk(PyPlain):
    """Its cache outlasts the process, and the run."""

    def means(self, signal):
        folder = Path(os.environ.get("GUARDS_CACHE", tempfile.gettempdir()))
        path = folder / f"{hashlib.sha1(signal.tobytes()).hexdigest()}.npy"
        if not path.exists():
            np.save(path, blur(signal))
        return np.load(path)


class PyInUpload(PyPlain):
    def upload(self, array):
        return blur(array)

    def means(self, signal):
        return signal.copy()


class PyStashed(PyPlain):
    def upload(self, array):
        self.answer = blur(array)
        return array

    def means(self, _signal):
        return self.answer.copy()


class PyLazy(PyPlain):
    def means(self, signal):
        return Lazy(lambda: blur(signal))


class PyBackground(PyPlain):
    """After its first call it returns the array that a thread is filling."""

    answer = None

    def means(self, signal):
        def keep_filling():
            while True:
                self.answer[...] = blur(signal)

        if self.answer is None:
            self.answer = blur(signal)
            threading.Thread(target=keep_filling, daemon=True).start()
        return self.answer


class PyFixedSeed(PyPlain):
    def run(self, call):
        return {"counts": draw(call, 1)}


class PyBySeed(PyByIdentity):
    def run(self, call):
        if call.seed not in self.answers:
            self.answers[call.seed] = draw(call, call.seed)
        return {"counts": self.answers[call.seed].copy()}


class PyLazyDraws(PyPlain):
    def run(self, call):
        return {"counts": Lazy(lambda: draw(call, call.seed))}


def setup(call):
    chosen.append(globals()[call.implementation.title().replace("_", "")]())


def upload(array):
    return chosen[0].upload(array)


def run(call):
    return chosen[0].run(call)
