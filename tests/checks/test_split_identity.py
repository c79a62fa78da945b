import pytest

from honcho_audit.sources.demo.builder import AGENT, USER


def severities(sample, findings, *peers):
    for peer in peers:
        sample.session(f"with {peer}", {peer: USER, "bot": AGENT})
        sample.say(f"with {peer}", peer, "Hello.")
    return [finding["severity"] for finding in findings(sample, "split-identity")]


@pytest.mark.parametrize(
    "peers", [["user-default-notes"], ["Ada"], ["user-ada"], ["bo_lee", "Bo-Lee"], ["user"]]
)
@pytest.mark.slow
def test_fallback_names_and_spellings(sample, findings, peers):
    assert severities(sample, findings, *peers) == ["warning"]


def test_a_platform_id_and_an_invented_peer_are_notes(sample, findings):
    sample.once("peers", name="boss")
    sample.note("bot", "boss", "Likes rye.")
    assert severities(sample, findings) == ["info"]
    assert severities(sample, findings, "80412345") == ["info"]


@pytest.mark.parametrize(
    "peers", [["adam", "ida"], ["bob", "80412345", "80412346"], ["p1-23", "p12-3"], ["user-sms-7"]]
)
def test_several_users_are_no_fault(sample, findings, peers):
    assert severities(sample, findings, *peers) == []


def test_one_fallback_peer_alone_is_no_split(sample, findings):
    sample.workspace = "solo"
    assert severities(sample, findings, "user-default-notes") == []
