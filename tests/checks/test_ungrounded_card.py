import pytest

from tests.examples.base import tell
from tests.touching import counts_for, touched


def dreamt(sample, *lines):
    sample.dream("bot", "ada")
    sample.card("bot", "ada", list(lines))


@pytest.mark.parametrize(
    "lines",
    [
        ["ATTRIBUTE: Works at Norvane Bread"],
        ["ATTRIBUTE: Employer: Norvane"],
        ["ATTRIBUTE: Has a daughter named Éloïse"],
        ["RELATIONSHIP: Married to Tobias Lind"],
        ["Owns 1,250 records"],
        ["ATTRIBUTE: Lives in Toronto", "ATTRIBUTE: Drives a Volvo", "IDENTITY: Age: 47"],
    ],
)
def test_invented_lines(sample, findings, lines):
    tell(sample, "Order 31250 came.", "ada got an order.")
    dreamt(sample, *lines)
    (finding,) = findings(sample, "ungrounded-card")
    assert (finding["subjects"], finding["count"]) == (["bot:ada"], len(lines))


def test_rewording_and_inference(sample, findings):
    sample.say("chat", "ada", "my husband josé and i mend fiddles in porto, 2.5k so far")
    sample.say("chat", "bot", "I wrote to NORVANE about the hundred and forty strings.")
    dreamt(
        sample,
        *("IDENTITY: Name: Ada", "RELATIONSHIP: Spouse: Jose", "ATTRIBUTE: Works for Norvane Ltd"),
        *("ATTRIBUTE: Occupation: Senior Luthier", "ATTRIBUTE: Lives in Portugal"),
        *("ATTRIBUTE: Speaks Portuguese and English", "ATTRIBUTE: Timezone: UTC+1"),
        *("ATTRIBUTE: Has mended 2,500 violins since 2019", "ATTRIBUTE: Ordered 140 strings"),
        *("RELATIONSHIP: Marital status: Married", "RELATIONSHIP: Husband: Luthier"),
        *("ATTRIBUTE: Good at Woodworking", "INSTRUCTION: Reply at Noon"),
    )
    assert findings(sample, "ungrounded-card") == []


def test_an_abbreviation_that_was_spelt_out(sample, findings):
    sample.say("chat", "ada", "I did my PhD at MIT, joined AWS, and see my mother each xmas.")
    dreamt(
        sample,
        "ATTRIBUTE: Works at Amazon Web Services",
        "ATTRIBUTE: PhD at Massachusetts Institute of Technology",
        "ATTRIBUTE: Visits her mother at Christmas",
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


@pytest.mark.parametrize(
    ("said", "line", "count"),
    [
        ("월세는 3만 5천 원", "ATTRIBUTE: Pays 35,000 won", 0),
        ("I make sixty-four thousand.", "ATTRIBUTE: Salary is 64,000", 0),
        ("Thanks a million, a thousand times!", "ATTRIBUTE: Salary is 64,000", 1),
        ("Hello.", "RELATIONSHIP: Brother: Olivier", 1),
    ],
)
def test_a_number_or_name_needs_its_own_support(sample, findings, said, line, count):
    sample.say("chat", "ada", said)
    dreamt(sample, line)
    assert len(findings(sample, "ungrounded-card")) == count
