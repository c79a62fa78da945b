from datetime import UTC, datetime, timedelta

import pytest

from honcho_audit.analysis.leads import stale_lines, ungrounded_lines
from honcho_audit.analysis.leads.ungrounded_lines import STRONG, WEAK
from honcho_audit.analysis.memory.cards import PeerCard

WORKS = "ATTRIBUTE: Works at Norvane"


def is_stale(line, *noted):
    start = datetime(2026, 3, 1, tzinfo=UTC)
    card = PeerCard("home", "ada", "ada", lines=[line], dreamt=True, total=1)
    rows = [
        stale_lines.CardObservation("home", "ada", [str(n)], text, start + timedelta(n), True)
        for n, text in enumerate(noted)
    ]
    return bool(list(stale_lines.judge(stale_lines.CardCandidate(card, rows))))


@pytest.mark.parametrize(
    ("line", "noted"),
    [
        (WORKS, "ada left Norvane in March."),
        (WORKS, "ada said that she has quit Norvane, and is glad."),
        ("ATTRIBUTE: Employer: Norvane", "ada doesn't work at Norvane anymore."),
        ("ATTRIBUTE: Vegan", "ada is no longer a vegan."),
        ("ATTRIBUTE: Plays the oboe", "ada stopped playing the oboe."),
        ("ATTRIBUTE: Edits code in Emacs", "ada switched from Emacs to Helix."),
    ],
)
def test_a_withdrawn_line(line, noted):
    assert is_stale(line, noted)


@pytest.mark.parametrize(
    "case",
    [
        (WORKS, "ada has not left Norvane."),
        (WORKS, "ada would quit Norvane."),
        (WORKS, "ada's sister left Norvane."),
        (WORKS, "ada left Norvane for lunch."),
        (WORKS, "ada left for Norvane on Friday."),
        (WORKS, "ada stopped by Norvane."),
        (WORKS, "ada left Norvane.", "ada is back at Norvane."),
        ("ATTRIBUTE: Lives in Ghent", "ada moved from Lille to Ghent."),
        ("ATTRIBUTE: Formerly at Norvane", "ada left Norvane."),
        ("ATTRIBUTE: Makes pottery", "ada no longer sells pottery."),
    ],
)
def test_a_line_that_stands(case):
    assert not is_stale(*case)


@pytest.mark.parametrize(
    ("line", "weights"),
    [
        ("ATTRIBUTE: Works at Norvane Bread", [STRONG]),
        ("ATTRIBUTE: Employer: Norvane", [STRONG]),
        ("ATTRIBUTE: Has a daughter named Éloïse", [STRONG]),
        ("RELATIONSHIP: Married to Tobias Lind", [STRONG]),
        ("RELATIONSHIP: Brother: Xavier", [STRONG]),
        ("Owns 1,250 records", [STRONG]),
        ("ATTRIBUTE: Earns 87k", [STRONG]),
        ("ATTRIBUTE: Lives in Toronto", [WEAK]),
        ("IDENTITY: Age: 47", [WEAK]),
        ("RELATIONSHIP: Spouse: Unknown", []),
        ("ATTRIBUTE: Occupation: Senior Luthier", []),
        ("ATTRIBUTE: Speaks Portuguese on Mondays", []),
        ("ATTRIBUTE: Rows 12 km at 06:45, since 2019, in UTC+100", []),
    ],
)
def test_what_a_name_or_number_would_weigh(line, weights):
    values = ungrounded_lines.weighed(ungrounded_lines.propose(line))
    assert [value.weight for value in values] == weights
