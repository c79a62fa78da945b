import pytest


def test_context_and_highlight(audit, sample):
    for text in ("one", "two", "the Needle here", "three", "four"):
        sample.say("chat", "ada", text)
    result = audit(sample, "grep", "needle", "-C", "1")
    said = [line[4:] for line in result.out.splitlines() if line.startswith("  │ ")]
    assert (result.code, said) == (0, ["two", "the [Needle] here", "three"])


def test_no_match_exits_1(audit, sample):
    result = audit(sample, "grep", "walrus", "--json")
    assert (result.code, result.json["total"], result.json["messages"]) == (1, 0, [])


def test_in_widens_the_search(audit, sample):
    sample.summary("chat", "Talk of rye.")
    sample.card("ada", "ada", ["Likes rye", "Tall"])
    document = audit(sample, "grep", "rye", "--in", "all", "--json").json
    sizes = [len(document[kind]) for kind in ("messages", "observations", "summaries", "cards")]
    assert (document["total"], sizes) == (5, [1, 2, 1, 1])
    assert audit(sample, "grep", "rye", "--in", "cards", "--json").json["total"] == 2


def test_an_excerpt_is_cut_around_the_match_unless_full(audit, sample):
    text = "a " * 400 + "needle" + " b" * 400
    sample.say("chat", "ada", text)
    excerpt = audit(sample, "grep", "needle", "--json").json["messages"][0]["excerpt"]
    assert "needle" in excerpt and len(excerpt) < 140
    assert (
        audit(sample, "grep", "needle", "--full", "--json").json["messages"][0]["excerpt"] == text
    )


def test_regex_is_highlighted(audit, sample):
    assert "[rye bread]" in audit(sample, "grep", "--regex", r"R\w+ br.*d", "xyz").out


@pytest.mark.parametrize("arguments", [["("], ["a{3,1}"], ["a)(b", "c"]])
def test_a_bad_regex_is_wrong_usage(audit, sample, arguments):
    result = audit(sample, "grep", "--regex", *arguments)
    assert (result.code, result.out) == (2, "")
    assert "regex" in result.err


def test_messages_reads_the_newest_or_a_day(audit, sample):
    sample.wait(days=1)
    sample.say("chat", "ada", "Next day.")
    newest = audit(sample, "messages", "--limit", "1", "--json").json
    assert (newest["total"], [m["excerpt"] for m in newest["messages"]]) == (3, ["Next day."])
    assert audit(sample, "messages", "--day", "2026-03-09", "--json").json["total"] == 2
