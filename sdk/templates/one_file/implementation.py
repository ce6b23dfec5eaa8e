"""An implementation of @PROBLEM@. `twinbench describe @PROBLEM@` lists its arrays."""

import twinbench as tb


def setup(call: tb.Call) -> None:
    """Compile and allocate here. What it returns is `call.state` in each call."""
    raise tb.Declined("it is not written yet")


# For the GPU, add device="cuda", and arrays="torch", "cupy" or "jax".
@tb.implementation("@PROBLEM@", name="@NAME@", setup=setup)
def run(call: tb.Call) -> tb.Arrays:
    """Do the whole job from `call.parameters`, `call.inputs` and `call.seed`."""
    return {}
