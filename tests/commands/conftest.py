import pytest


@pytest.fixture
def trace(audit, sample):
    return lambda *arguments: audit(sample, "trace", "--json", *arguments).json
