import pytest

from honcho_audit.sources.demo.builder import AGENT, USER


def fact(sample, session, text, *others):
    return sample.derive([sample.say(session, "ada", text)], text, *others)


@pytest.mark.parametrize("began", [True, False])
def test_history_from_before_observing_is_missing(sample, findings, began):
    sample.session("late", {"ada": USER, "bot": AGENT})
    for text in ("ada rows.", "ada sings.", "ada likes rye bread."):
        fact(sample, "late", text)
    if began:
        fact(sample, "late", "ada swims.", "bot")
    (finding,) = findings(sample, "observer-gap")
    assert (finding["subject"], finding["count"]) == ("bot", 2)


def test_near_misses(sample, findings):
    sample.session("without bot", {"ada": USER})
    fact(sample, "without bot", "ada rows.")
    fact(sample, "chat", "ada sings, and bot's copy was deleted.")
    sample.session("copied", {"ada": USER, "bot": AGENT})
    fact(sample, "copied", "ada swims.")
    sample.note("bot", "ada", "ada swims.")
    sample.session("being saved", {"ada": USER, "bot": AGENT})
    fact(sample, "being saved", "ada runs.")
    sample.enqueue(sample.tables["messages"][-1], ["ada", "bot"], processed=False)
    assert findings(sample, "observer-gap") == []


def test_since_counts_what_is_missing_in_the_window(sample, load, findings):
    sample.session("late", {"ada": USER, "bot": AGENT})
    gaps = [fact(sample, "late", text)[0] for text in ("ada rows.", "ada sings.")]
    copied, _ = fact(sample, "late", "ada swims.", "bot")
    database = load(sample)
    counts = [
        [f["count"] for f in findings(database, "observer-gap", "--since", at.isoformat())]
        for at in (row["created_at"] for row in (*gaps, copied))
    ]
    assert counts == [[2], [1], []]
