"""Hooks that were once misread. Like the corpus, they are kept outside the repository."""

import pytest

from tests.corpus import FOLDER

CASES = FOLDER.parent / "cases/files"
pytestmark = pytest.mark.skipif(not CASES.is_dir(), reason=f"no cases at {CASES}")

UNKNOWN = {"recall": True, "reads": [], "warned": True}
INES = {"recall": True, "reads": ["ines:ines"]}
EXPECTED = {
    "branches/either.sh": [{"reads": ["ada:ada", "bot:bot"], "warned": False}],
    "branches/listed.sh": [UNKNOWN],
    "computed-peer/recall.sh": [
        UNKNOWN | {"workspace": "studio", "reasoning_level": "high", "timeout_seconds": 6}
    ],
    "computed-peer/store.sh": [{"store": True, "recall": False, "writes_as": ["ines"]}],
    "computed-peer/both.mjs": [INES | {"warned": True}],
    "computed-peer/with-settings": [UNKNOWN | {"name": "recall.sh"}, INES],
    "exec-form/.claude/settings.json": [
        {"name": "recall.sh", "workspace": "w", "reads": ["alice:alice"]}
    ],
    "invented-writer/hook.ts": [{"store": True, "writes_as": [], "findings": []}],
    "plugin-root/hooks/hooks.json": [
        INES
        | {"name": "ask.sh", "workspace": "studio", "reasoning_level": "low", "timeout_seconds": 5}
    ],
    "sdk-peer-unseen/destructured.ts": [INES | {"reasoning_level": "high"}],
    "sdk-peer-unseen/property.ts": [UNKNOWN | {"reasoning_level": "low"}],
    "sdk-peer-unseen/inline.sh": [INES | {"workspace": "studio", "reasoning_level": "minimal"}],
    "url-from-parts/hook.py": [{"recall": True, "reads": [], "cards": ["ines:ines"]}],
    "paired-branches/ask.ts": [{"reads": ["marit:marit", "hermes:marit"], "warned": False}],
    "card-only/hook.py": [{"recall": True, "reads": [], "cards": ["marit:marit"]}],
}


@pytest.mark.parametrize("case", EXPECTED)
def test_a_reported_hook(audit, case):
    result = audit("clients", CASES / case, "--json")
    document = result.json
    assert result.code == 0
    for client, expected in zip(document["clients"], EXPECTED[case], strict=True):
        seen = client | {
            "reads": [f"{read['observer']}:{read['observed']}" for read in client["reads"]],
            "cards": [f"{card['observer']}:{card['observed']}" for card in client["cards"]],
            "warned": any(client["name"] in warning for warning in document["warnings"]),
            "findings": document["findings"],
        }
        assert {key: seen[key] for key in expected} == expected
