"""Stands in for CuPy. An array only holds the tensor that it was lent, and lends it on."""

__version__ = "0"


class Array:
    def __init__(self, source):
        self.device = source.__dlpack_device__()
        self.capsule = source.__dlpack__(stream=1)

    def __dlpack_device__(self):
        return self.device

    def __dlpack__(self):
        return self.capsule


from_dlpack = Array
