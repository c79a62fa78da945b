"""Ignores and baselines."""

import pytest

from honcho_audit.demo.builder import UNSET
from tests.examples import converse, silent_deriver


def ignore(check, **keys):
    lines = [f'{key} = "{value}"' for key, value in {"check": check, **keys}.items()]
    return "\n".join(["[[ignore]]", 'reason = "known"', *lines, ""])


@pytest.mark.parametrize(
    ("keys", "code"),
    [
        ({"workspace": "home", "subject": "*coder*"}, 0),
        ({"workspace": "work"}, 1),
        ({"subject": "helper"}, 1),
    ],
)
def test_an_ignore_holds_only_for_its_workspace_and_subject(audit, sample, settings, keys, code):
    converse(sample, "code", {"ada": UNSET, "coder": UNSET})
    settings(ignore("split-drawer", **keys))
    assert audit(sample, "check").code == code


def test_a_finding_that_became_more_severe_has_grown(audit, sample, findings):
    silent_deriver(sample, faulty=True)
    audit(sample, "check", "--write-baseline", "base.json")
    sample.session("chat", {"bob": UNSET})
    sample.tables["messages"][-1]["peer_name"] = "bob"
    (finding,) = findings(sample, "silent-deriver", "--baseline", "base.json")
    assert (finding["count"], finding["severity"], finding["baseline"]) == (20, "error", "grown")
