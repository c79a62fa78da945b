import os
import stat
import subprocess
from pathlib import Path

import pytest

from honcho_audit.present.screens import plan_runner
from honcho_audit.sources.demo.builder import AGENT, UNSET, USER
from tests.conclusions_api import Honcho
from tests.examples import EXAMPLES, converse, healthy
from tests.loopback import serving
from tests.text.test_credentials import noise

AWKWARD = 'it\'s $(touch ran) `touch ran`\nEND_OF_CONCLUSIONS\ntouch ran \\ "임계값" \x1b[2J'


def contents(rows):
    return sorted(row["content"] for row in rows)


def lettered(number):
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


def late_observer(*texts):
    """bot joins the club after ada has said these."""
    sample = healthy()
    sample.session("club", {"ada": USER, "bot": AGENT})
    for text in texts:
        sample.derive([sample.say("club", "ada", f"Listen: {text}")], text)
    return sample


@pytest.mark.slow
def test_the_script_is_quoted_and_safe_to_run_twice(audit, sample):
    sample.session(AWKWARD, {"ada": UNSET, "coder": UNSET})
    sample.say(AWKWARD, "coder", "Hello.")
    said = sample.say(AWKWARD, "ada", "Much.")
    for text in (AWKWARD, "ada forgot her password:", f"ada gave ghp_{noise(36)}"):
        sample.derive([said], text)
    audit(sample, "plan", "--reference", "bot", "-o", "plan.sh")
    script, honcho = Path("plan.sh").read_text(), Honcho.holding(sample)
    assert noise(36) not in script and Path(plan_runner.__file__).read_text() in script
    assert [honcho.run("plan.sh").returncode for _ in range(2)] == [0, 0]
    assert honcho.settings == [(AWKWARD, "coder", {"observe_others": True})] * 2
    copied = [AWKWARD, "ada forgot her password:", "ada likes rye bread."]
    assert contents(honcho.drawer("coder")) == sorted(copied)
    assert not Path("ran").exists()


@pytest.mark.parametrize("filters_by_time", [True, False])
@pytest.mark.slow
def test_three_runs_leave_the_rows_of_one_however_the_pages_fall(audit, filters_by_time):
    sample = late_observer()
    said = sample.say("club", "ada", "Much.")
    for number in range(331):
        sample.derive([said], f"ada knows {lettered(number)}.", after=number % 70 == 0)
    audit(sample, "plan", "-o", "plan.sh")
    honcho = Honcho.holding(sample)
    honcho.filters_by_time = filters_by_time
    runs = [honcho.run("plan.sh") for _ in range(3)]
    assert contents(honcho.drawer("bot")) == contents(honcho.drawer("ada"))
    assert runs[0].returncode == 0
    for run in runs[1:]:
        assert run.stdout.startswith("Copied 0;") or not filters_by_time


@pytest.mark.slow
def test_copies_keep_which_value_is_newer(audit):
    texts = ["ada ships 0.89.9.", "ada ships 0.89.12.", "ada rows."]
    sample = late_observer(*texts)
    audit(sample, "plan", "-o", "plan.sh")
    honcho = Honcho.holding(sample)
    honcho.run("plan.sh")
    old, new, last = honcho.drawer("bot")[1:]
    assert [row["content"] for row in (old, new, last)] == texts
    assert (
        old["created_at"][:19] < new["created_at"][:19] and new["created_at"] < last["created_at"]
    )


def test_what_a_plan_withholds_is_no_gap(audit, findings):
    sample = late_observer("ada ships 0.89.9.", f"ada gave ghp_{noise(36)}")
    sample.derive([sample.say("club", "ada", "Now 0.89.12.")], "ada ships 0.89.12.", "bot")
    assert findings(sample, "observer-gap") == []
    sample = late_observer("ada ships 0.89.9.", "ada rows.")
    sample.derive([sample.say("club", "ada", "Now 0.89.12.")], "ada ships 0.89.12.", "bot")
    assert [finding["count"] for finding in findings(sample, "observer-gap")] == [1]
    script = audit(sample, "plan").out
    assert "ada rows." in script and "0.89.9" not in script and "has a later value" in script


def test_capitals_and_punctuation_do_not_hide_a_later_value(audit):
    sample = late_observer("The cut-off is 0.65", "ada rows.")
    sample.derive([sample.say("club", "ada", "Now 0.72.")], "the cut-off is 0.72.", "bot")
    assert "0.65" not in audit(sample, "plan").out


@pytest.mark.slow
def test_a_password_stays_hidden_when_the_deriver_drops_the_word(audit, load, findings):
    sample, secret = late_observer("ada rows."), "Wr3nch&9xyz"
    said = sample.say("club", "ada", f"my db password is {secret}")
    sample.derive([said], f"ada uses {secret} for the database")
    database = load(sample)
    assert [finding["count"] for finding in findings(database, "observer-gap")] == [1]
    for line in (
        "plan",
        "plan --forget database",
        "drawers ada",
        "grep database --in all",
        "trace database",
    ):
        result = audit(database, *line.split(), "--json")
        assert result.json and secret not in result.text


def test_an_earlier_copy_does_not_outdate_a_newer_value(audit):
    sample = late_observer("ada ships 0.89.9.", "ada ships 0.89.12.")
    sample.wait(hours=1)
    sample.note("bot", "ada", "ada ships 0.89.9.", session_name="club")
    assert '"ada ships 0.89.12."' in audit(sample, "plan").out


@pytest.mark.slow
def test_a_refusal_is_explained_and_the_script_is_private(audit):
    sample = late_observer("ada rows.")
    Path("plan.sh").touch(0o644)
    for name in ("plan.sh", "new.sh"):
        audit(sample, "plan", "-o", name)
        assert stat.S_IMODE(Path(name).stat().st_mode) == 0o600
    honcho = Honcho.holding(sample)
    for options, remedy in (({"key": "a-peer-key"}, "API_KEY"), ({"suffix": "/v2"}, "BASE_URL")):
        run = honcho.run("plan.sh", **options)
        assert run.returncode == 1 and remedy in run.stderr and "a-peer-key" not in run.stderr
    assert honcho.run("plan.sh", suffix="/v3/").stdout.startswith("Copied 1;")


def test_no_observer_is_added_to_a_full_session(audit, sample):
    converse(sample, "code", {"ada": UNSET, "coder": UNSET})
    converse(sample, "full", {"ada": UNSET, "coder": UNSET})
    sample.session("full", {f"watcher-{number}": AGENT for number in range(10)})
    for command in ("plan", "config"):
        result = audit(sample, command, "--reference", "bot", "--agent", "coder")
        assert "sessions/code/" in result.out and "full/peers/coder" not in result.out
        assert "SESSION_OBSERVERS_LIMIT" in result.out.partition("END_OF_RUNNER")[0]


@pytest.mark.parametrize(("status", "calls"), [(204, 2), (401, 1)])
def test_the_curl_of_config_covers_every_session_and_fails_when_refused(audit, status, calls):
    sample, paths = healthy(), []
    for session in ("one", "t w'o $(touch ran)"):
        converse(sample, session, {"ada": UNSET, "coder": UNSET})
    screen = audit(sample, "config", "--reference", "bot", "--agent", "coder").out
    loop = screen[screen.index("(for session") : screen.index("done)") + 5]
    with serving(lambda path, *_: (paths.append(path), (status, None))[1]) as url:
        run = subprocess.run(
            ["sh", "-c", loop], env=os.environ | {"HONCHO_BASE_URL": url, "no_proxy": "*"}
        )
    assert (run.returncode == 0, len(set(paths))) == (status == 204, calls)
    assert not Path("ran").exists()


@pytest.mark.slow
def test_advice_for_a_plugin_names_its_own_setting(audit, sample):
    converse(sample, "code", {"ada": UNSET, "claude": UNSET})
    Path("config.json").write_text('{"peerName": "ada", "workspace": "home", "apiKey": "k"}')
    # Without a fact that it strands, the plugin's design needs no repair.
    Path("honcho-audit.toml").write_text('[[expect]]\ntext = "claude said"')
    options = ["--client", "config.json", "--reference", "bot"]
    for finding in audit(
        sample, "check", "--json", "--only=split-drawer,unread-drawer", *options
    ).json["findings"]:
        assert "injection.perTurn" in finding["fix"] and "Have the client" not in finding["fix"]
    assert "injection.perTurn" in audit(sample, "trace", "claude said", *options).text
    for command in ("config", "plan"):
        text = audit(sample, command, *options).text
        assert "injection.perTurn" in text and "observationMode" in text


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
