import pytest

from tests.examples.base import tell
from tests.touching import counts_for, touched


def dreamt(sample, *lines):
    sample.dream("bot", "ada")
    sample.card("bot", "ada", list(lines))


@pytest.mark.parametrize(
    ("lines", "severity"),
    [
        (["ATTRIBUTE: Works at Norvane Bread", "ATTRIBUTE: Owns 7,250 records"], "warning"),
        (["ATTRIBUTE: Has a daughter named Éloïse"], "info"),
        (["ATTRIBUTE: Salary is 64,000"], "info"),
        (["ATTRIBUTE: Lives in Toronto", "ATTRIBUTE: Drives a Volvo", "IDENTITY: Age: 47"], "info"),
    ],
)
def test_it_takes_two_telling_lines_to_warn(sample, findings, lines, severity):
    tell(sample, "Order 37250 came. Thanks a million, a thousand times!", "ada got an order.")
    dreamt(sample, *lines)
    (found,) = findings(sample, "ungrounded-card")
    assert (found["subjects"], found["count"], found["severity"]) == (
        ["bot:ada"],
        len(lines),
        severity,
    )


def test_rewording_and_inference(sample, findings):
    sample.say("chat", "ada", "my husband josé and i mend fiddles in porto, 2.5k so far")
    sample.say("chat", "bot", "I wrote to NORVANE about the hundred and forty strings.")
    sample.say("chat", "ada", "I joined AWS for sixty-four thousand, and the rent is 3만 5천 원.")
    dreamt(
        sample,
        "IDENTITY: Name: Ada",
        "RELATIONSHIP: Spouse: Jose",
        "ATTRIBUTE: Works for Norvane Ltd",
        "ATTRIBUTE: Works at Amazon Web Services",
        "ATTRIBUTE: Lives in Portugal",
        "ATTRIBUTE: Has mended 2,500 violins since 2019",
        "ATTRIBUTE: Ordered 140 strings",
        "ATTRIBUTE: Earns 64,000 and pays 35k won",
    )
    assert findings(sample, "ungrounded-card") == []


def test_lines_set_by_hand(sample, findings):
    sample.card("ada", "ada", ["RELATIONSHIP: Spouse: Tobias"])
    dreamt(sample, "ATTRIBUTE: Likes rye", "Spouse: Tobias")
    assert findings(sample, "ungrounded-card") == []


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        (["IDENTITY: Name: Jiho", "RELATIONSHIP: Spouse: Minjun", "ATTRIBUTE: Works at Dalbit"], 0),
        (["RELATIONSHIP: Brother: Taeyang", "ATTRIBUTE: Founder of Norvane"], 1),
    ],
)
def test_romanised_names(sample, findings, lines, count):
    tell(sample, "저는 지호예요. 달빛에서 일하고 남편은 민준이에요.", "ada is called Ji-ho.")
    tell(sample, "남편이 요리해요.", "ada's husband cooks.")
    dreamt(sample, *lines)
    assert len(findings(sample, "ungrounded-card")) == count


def test_a_trace_names_only_what_it_touches(sample, findings, monkeypatch):
    lines = ["RELATIONSHIP: Spouse: Tobias", "IDENTITY: Name: Ada"]
    dreamt(sample, *lines)
    traces = (touched(lines=lines[:1]), touched(lines=lines[1:]), touched())
    assert counts_for(findings, monkeypatch, sample, "ungrounded-card", *traces) == [[1], [], []]
