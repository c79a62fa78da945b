import pytest

from tests.schemas import both_schemas

pytestmark = both_schemas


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


@pytest.fixture(params=[(), ("--since", "1h")], ids=["all", "since"])
def dangling(request, sample, findings):
    return lambda: findings(sample, "dangling-premise", *request.param)


@pytest.mark.slow
def test_all_premises_gone(sample, dangling, deduce):
    deleted = sample.note("ada", "ada", "Gone.", deleted_at=sample.now)
    row = deduce("removed", deleted["id"])
    assert [finding["evidence"] for finding in dangling()] == [[row["id"]]]


@pytest.mark.slow
def test_one_premise_left_or_none_named(sample, dangling, deduce):
    deduce("removed", sample.tables["documents"][0]["id"])
    deduce()
    assert dangling() == []


@pytest.mark.slow
def test_a_trace_finds_what_was_built_on_a_row(audit, sample, deduce):
    known = sample.note("ada", "ada", "ada owns a peel.")
    built, _ = deduce("removed", known["id"]), deduce("removed")
    shown = audit(sample, "trace", "peel", "--json").json["observations"]
    assert [row["id"] for row in shown] == [known["id"], built["id"]]
