import os
import subprocess
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from honcho_audit.sources.demo.builder import UNSET, USER
from tests.examples import EXAMPLES
from tests.loopback import serving
from tests.text.test_credentials import noise

AWKWARD = 'it\'s $(touch ran) `touch ran`\nEND_OF_CONCLUSIONS\ntouch ran \\ "임계값" \x1b[2J'


def run_twice(script):
    settings, drawer = [], [{"content": "ada fact 7"}]

    def respond(path, body, headers):
        assert headers["Authorization"] == "Bearer k"
        if path.endswith("/config"):
            settings.append((path, body))
        elif "/list?" in path:
            page = int(parse_qs(urlsplit(path).query)["page"][0])
            return 200, {
                "items": drawer[(page - 1) * 100 : page * 100],
                "pages": -(-len(drawer) // 100),
            }
        elif len(body["conclusions"]) > 100:
            return 422, {}
        else:
            drawer.extend(body["conclusions"])
        return 200, {}

    with serving(respond) as url:
        variables = {"HONCHO_BASE_URL": url, "HONCHO_API_KEY": "k", "no_proxy": "127.0.0.1"}
        for _ in range(2):
            subprocess.run(["sh", script], env=os.environ | variables, check=True)
    return settings, [row["content"] for row in drawer]


def test_the_script_is_quoted_and_safe_to_run_twice(audit, sample):
    sample.session(AWKWARD, {"ada": UNSET, "coder": UNSET})
    sample.say(AWKWARD, "coder", "Hello.")
    said = sample.say(AWKWARD, "ada", "Much.")
    texts = [AWKWARD, *(f"ada fact {number}" for number in range(120))]
    for text in (*texts, f"ada gave ghp_{noise(36)}"):
        sample.derive([said], text)
    audit(sample, "plan", "--reference", "bot", "-o", "plan.sh")
    assert noise(36) not in Path("plan.sh").read_text()
    settings, copied = run_twice("plan.sh")
    assert [body for _, body in settings] == [{"observe_others": True}] * 2
    assert sorted(copied) == sorted([*texts, "ada likes rye bread."])
    assert not Path("ran").exists()


def test_a_fellow_user_gets_nothing_from_other_sessions(audit, sample):
    sample.session("club", {"ada": USER, "bob": {"observe_others": True}})
    sample.derive([sample.say("club", "ada", "I row.")], "ada rows.")
    script = audit(sample, "plan").out
    assert "ada rows." in script and "rye" not in script


def test_a_healthy_database_needs_no_call(audit, sample):
    result = audit(sample, "plan")
    assert result.code == 0 and "Nothing to repair" in result.out
    assert all(line.startswith("#") for line in result.out.splitlines())


def test_no_finding_is_dropped_for_want_of_a_script(audit, sample):
    for workspace in ("one", "two"):
        sample.workspace = workspace
        for session, watches in (("a", False), ("b", False), ("c", True)):
            sample.session(session, {"ada": USER, "bob": {"observe_others": watches}})
        sample.say("a", "ada", "Hello.")
    sample.workspace = "home"
    EXAMPLES["observer-gap"](sample, True)
    titles = [
        step["title"] for step in audit(sample, "plan", "--json", "--reader", "bot").json["steps"]
    ]
    by_hand = (
        "config-drift in workspace one",
        "config-drift in workspace two",
        "unread-drawer in workspace home",
    )
    assert {f"By hand: {title}" for title in by_hand} <= set(titles)
