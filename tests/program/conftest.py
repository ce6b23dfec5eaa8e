import pytest
from program import Program


@pytest.fixture
def twinbench(tmp_path):
    program = Program(tmp_path)
    yield program
    for process in program.started:
        process.kill()
        process.communicate()
