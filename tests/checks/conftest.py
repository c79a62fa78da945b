import pytest


@pytest.fixture
def traced(audit):
    """What one check finds around the rows of a trace."""

    def find(source, check, *arguments):
        document = audit(source, "trace", "--json", *arguments).json
        assert [c for c in document["checks"] if c["outcome"] == "errored"] == []
        return [finding for finding in document["findings"] if finding["check"] == check]

    return find
