import numpy as np
import pytest

from crc_model.crc.drive import Drive
from crc_model.examples import examples
from tasks import shapes, squares


@pytest.fixture(scope="session")
def series():
    x, y = squares(0, samples=500)
    return Drive(examples(x, np.hstack([y, x[:, :1] * x[:, 1:]])))


@pytest.fixture(scope="session")
def sequences():
    return Drive(examples(*shapes(0)))


@pytest.fixture(scope="session")
def henon():
    from reservoirpy.datasets import henon_map

    x = henon_map(1301)[100:, :1]
    return Drive(examples(x[:-1], x[1:]))
