from honcho_audit.sources.demo.builder import AGENT, UNSET, USER


def talk(sample, session, members):
    sample.session(session, members)
    for peer in members:
        sample.say(session, peer, "Hello.")


def severities(findings, sample, *arguments):
    found = findings(sample, "reference-mismatch", "--reference", "home/bot", *arguments)
    return {finding["subject"]: finding["severity"] for finding in found}


def test_inferred_is_a_warning_and_named_is_an_error(sample, findings):
    talk(sample, "code", {"ada": UNSET, "coder": UNSET})
    assert severities(findings, sample) == {"coder": "warning"}
    assert severities(findings, sample, "--agent", "coder") == {"coder": "error"}


def test_another_workspace_needs_a_named_agent(sample, findings):
    sample.workspace = "work"
    talk(sample, "code", {"ada": UNSET, "coder": UNSET})
    assert severities(findings, sample) == {}
    assert severities(findings, sample, "--agent", "coder", "-w", "work") == {"coder": "error"}


def test_near_misses(sample, findings):
    talk(sample, "right", {"ada": UNSET, "coder": {"observe_others": True}})
    talk(sample, "alone", {"coder": UNSET})
    talk(sample, "second user", {"bob": USER, "bot": AGENT})
    talk(sample, "two users", {"ada": UNSET, "bob": UNSET})
    assert severities(findings, sample) == {}


def test_a_group_session_does_not_make_an_agent_a_user(sample, findings):
    talk(sample, "group", {"ada": USER, "bot": AGENT, "coder": UNSET})
    talk(sample, "code", {"ada": UNSET, "coder": UNSET})
    assert severities(findings, sample) == {"coder": "warning"}
