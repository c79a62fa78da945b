import pytest

from tests.dumps import prepare


@pytest.fixture
def database(sample, load):
    return prepare(sample, load)
