import pytest


@pytest.fixture(params=["column", "source_ids", "premise_ids", "table"])
def deduce(request, sample):
    """Keeps the premises in one of their four places."""

    def make(*ids):
        row = sample.deduce(sample.tables["documents"][:1], "ada bakes.", source_ids=None)
        if request.param == "table" and sample.tenant:
            for position, source in enumerate(ids):
                sample.add(
                    "document_sources", derived_id=row["id"], source_id=source, position=position
                )
        elif request.param in ("column", "table"):
            row["source_ids"] = ids
        else:
            row["internal_metadata"][request.param] = ids
        return row

    return make


def test_all_premises_gone(sample, findings, deduce):
    deleted = sample.note("ada", "ada", "Gone.", deleted_at=sample.now)
    row = deduce("removed", deleted["id"])
    assert [finding["evidence"] for finding in findings(sample, "dangling-premise")] == [
        [row["id"]]
    ]


def test_one_premise_left_or_none_named(sample, findings, deduce):
    deduce("removed", sample.tables["documents"][0]["id"])
    deduce()
    assert findings(sample, "dangling-premise") == []
