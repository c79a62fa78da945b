import json
from math import sqrt

import pytest

from honcho_audit.sources.demo.builder import AGENT, USER
from tests.touching import counts_for, touched

PARAPHRASES = [
    "ada wants no small talk.",
    "ada likes the assistant to get straight to the point.",
    "ada finds chit-chat tiresome.",
    "ada asked to skip the pleasantries.",
]


def vector(number, topic, closeness=0.9, floor=0.1):
    """Two of one topic have that cosine, and any other two have the floor."""
    values = [0.0] * 64
    values[0], values[1 + topic] = sqrt(floor), sqrt(closeness - floor)
    values[32 + number] = sqrt(1 - closeness)
    return json.dumps(values)


def store(sample, texts, vectors=None, *, sessions=None, observers=None):
    rows = []
    for number, text in enumerate(texts):
        session = sessions[number] if sessions else f"day-{number}"
        sample.session(session, {"ada": USER, "bot": AGENT})
        sample.say(session, "ada", "Hello.")
        place = {"session_name": session, "embedding": vectors[number] if vectors else None}
        rows.append(sample.note(observers[number] if observers else "bot", "ada", text, **place))
    return rows


def pile(sample, texts=PARAPHRASES, others=2, *, closeness=0.9, floor=0.1, **place):
    """The texts on one topic, then some on a topic each."""
    topics = [0] * len(texts) + [*range(1, others + 1)]
    texts = [*texts, *(f"ada did chore {number}." for number in range(others))]
    vectors = [vector(number, topic, closeness, floor) for number, topic in enumerate(topics)]
    return store(sample, texts, vectors, **place)


def test_paraphrases_are_found_alike_in_a_database_and_a_dump(sample, findings, audit, tmp_path):
    pile(sample)
    (finding,) = findings(sample, "repeated-observation")
    assert (finding["subjects"], finding["count"]) == (["ada"], 4)
    (tmp_path / "a.sql").write_bytes(sample.dump())
    dumped = audit("check", "--dump", "a.sql", "--only", "repeated-observation", "--json")
    assert dumped.json["findings"] == [finding]


def test_one_long_session_counts_by_days(sample, findings):
    for number, row in enumerate(pile(sample, sessions=["chat"] * 6)):
        row["created_at"] = row["created_at"].replace(day=10 + number)
    assert len(findings(sample, "repeated-observation")) == 1


NEAR_MISSES = {
    "three": {"texts": PARAPHRASES[:3]},
    "one sitting": {"sessions": ["chat"] * 4 + ["a", "b", "c"], "others": 3},
    "a subject that comes up now and then": {"others": 12},
    "only related": {"closeness": 0.75},
    "a model that puts everything close": {"floor": 0.8},
    "separate drawers": {"observers": ["ada", "bot"] * 3},
    "a diary": {"texts": [f"{text[:-1]} today." for text in PARAPHRASES]},
}


@pytest.mark.parametrize("case", NEAR_MISSES)
def test_near_misses(sample, findings, case):
    pile(sample, **NEAR_MISSES[case])
    assert findings(sample, "repeated-observation") == []


def test_memory_lists_what_the_check_finds_even_if_it_fills_the_drawer(sample, findings, audit):
    pile(sample, others=1)
    (finding,) = findings(sample, "repeated-observation")
    (group,) = audit(sample, "memory", "--json").json["repeats"]
    assert [row["id"] for row in group["observations"]] == finding["evidence"]


def test_malformed_vectors_are_left_out(sample, findings):
    pile(sample)
    store(sample, ["ada sings.", "ada rows.", "ada naps."], ["[1, 2]", "oops", "[0, 0]"])
    assert len(findings(sample, "repeated-observation")) == 1


def test_a_trace_names_only_what_it_touches(sample, findings, monkeypatch):
    rows = pile(sample)
    traces = (touched(observations=rows[1:2]), touched(observations=rows[-1:]), touched())
    counts = counts_for(findings, monkeypatch, sample, "repeated-observation", *traces)
    assert counts == [[4], [], []]
