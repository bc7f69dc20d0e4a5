import pytest

from tests.released.fixtures import copy_released, released_bench, released_state


@pytest.fixture
def dataset(tmp_path):
    return copy_released("dataset", tmp_path)


@pytest.fixture
def state(tmp_path):
    return released_state(tmp_path)


@pytest.fixture
def released(tmp_path):
    with released_bench(tmp_path) as bench:
        yield bench
