import json
from pathlib import Path

from honcho_audit.sources.demo.builder import AGENT, USER
from tests.examples import converse

CHECK = "client-contradicted"
HOME = {"workspace": "home", "aiPeer": "bot", "peerName": "ada"}
WORK = {"workspace": "work", "aiPeer": "clerk", "peerName": "bea"}


def file(**hosts):
    Path("honcho.json").write_text(json.dumps({"hosts": hosts}))
    return "--client", "honcho.json"


def test_saved_despite_the_opt_out(sample, audit, findings):
    for host in ("hermes", "claude_code"):
        given = file(**{host: HOME | {"saveMessages": False}})
        (finding,) = findings(sample, CHECK, *given)
        assert "saveMessages false" in finding["message"] and finding["count"] == 2
    assert finding in audit(sample, "clients", *given, "--json").json["findings"]


def test_an_opt_out_that_is_obeyed_or_not_the_only_writer(sample, findings):
    off = HOME | {"saveMessages": False}
    assert findings(sample, CHECK, *file(hermes=off, hermes_two=HOME)) == []
    assert findings(sample, CHECK, *file(hermes=off | {"aiPeer": "clerk"})) == []
    sample.wait(hours=1)
    sample.session("later", {"ada": USER, "bot": AGENT})
    assert findings(sample, CHECK, *file(hermes=off)) == []


def test_a_profile_in_the_workspace_of_another(sample, findings):
    converse(sample, "desk", {"bea": USER, "clerk": AGENT})
    (finding,) = findings(sample, CHECK, *file(hermes=HOME, hermes_work=WORK))
    assert (finding["workspace"], finding["subject"]) == ("home", "hermes_work")
    assert findings(sample, CHECK, *file(hermes_work=WORK)) == []
    assert (
        findings(sample, CHECK, *file(hermes=HOME, hermes_work=WORK | {"workspace": "home"})) == []
    )


def test_profiles_that_share_an_agents_name(sample, findings):
    given = file(hermes=HOME, hermes_work=WORK | {"aiPeer": "bot"})
    converse(sample, "together", {"ada": USER, "bea": USER, "bot": AGENT})
    assert findings(sample, CHECK, *given) == []
    converse(sample, "desk", {"bea": USER, "bot": AGENT})
    assert "in session desk" in findings(sample, CHECK, *given)[0]["message"]
