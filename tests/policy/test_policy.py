"""Ignores and baselines."""

from pathlib import Path

import pytest

from honcho_audit.sources.demo.builder import UNSET
from tests.examples import EXAMPLES, converse, healthy
from tests.examples.stages import silent_deriver
from tests.policy.crowded import ARGUMENTS, crowded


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


def subjects(document, key="findings"):
    return [sorted(f["subjects"]) for f in document[key] if f["check"] == "split-drawer"]


@pytest.mark.parametrize("subject", ["helper*", "sam", "helper and sam"])
@pytest.mark.parametrize("other", [("codex", "kim"), ("coder", "kim"), ("codex", "ada")])
def test_an_ignore_hides_no_unrelated_split(audit, sample, settings, subject, other):
    converse(sample, "editor", {"helper": UNSET, "sam": UNSET})
    settings(ignore("split-drawer", subject=subject))
    assert audit(sample, "check").code == 0
    sample.note("sam", "sam", "sam now has the larger drawer.")
    assert audit(sample, "check").code == 0
    converse(sample, "shell", dict.fromkeys(other, UNSET))
    result = audit(sample, "check", "--json")
    assert (result.code, subjects(result.json)) == (1, [sorted(other)])


def test_two_agents_of_one_user_are_two_faults_and_one_agent_of_many_is_one(audit, sample):
    for agent in ("helper", "coder"):
        converse(sample, agent, {agent: UNSET, "sam": UNSET})
    users = [f"guest{number}" for number in range(10, 22)]
    for user in users:
        converse(sample, user, {"desk": UNSET, user: UNSET})
    found = subjects(audit(sample, "check", "--json").json)
    assert sorted(found) == [["coder", "sam"], ["desk", *users], ["helper", "sam"]]


def test_each_unrelated_fault_can_be_ignored_alone(audit, load, settings):
    database = load(crowded())

    def found():
        document = audit(database, "check", "--json", *ARGUMENTS).json
        return [(finding["check"], finding["subjects"]) for finding in document["findings"]]

    before = found()
    firsts = dict(reversed(before))
    assert len(firsts) == 11 and len(before) >= 22
    settings("".join(ignore(check, subject=names[-1]) for check, names in firsts.items()))
    assert found() == [pair for pair in before if pair not in firsts.items()]


def test_a_list_covers_the_names_that_it_spells_out(audit, settings):
    def overdue():
        document = audit(crowded(), "check", "--json", "--only", "dream-overdue").json
        return {finding["subject"] for finding in document["findings"]}

    assert overdue() == {"bob", "bot:bob", "bot:cy", "cy"}
    settings(ignore("dream-overdue", subject="bob, bot:bob, bot:cy and 1 more"))
    assert overdue() == {"cy"}


def test_the_baseline_of_the_first_release_still_matches_and_no_more(audit):
    sample, baseline = crowded(), Path(__file__).with_name("baseline-bc85b8d.json")

    def unknown():
        document = audit(sample, "check", "--json", "--baseline", baseline, *ARGUMENTS).json
        return {
            finding["check"] for finding in document["findings"] if finding["baseline"] != "known"
        }

    assert unknown() == set()
    sample.card("ada", "ada", ["Fact"] * 40)
    assert unknown() == {"card-full"}


def test_a_baseline_notices_one_fault_in_place_of_another(audit, sample, findings):
    sample.card("ada", "ada", ["Fact"] * 40)
    audit(sample, "check", "--write-baseline", "base.json")
    sample.card("ada", "ada", [])
    sample.card("bot", "ada", ["Fact"] * 40)
    assert [f["baseline"] for f in findings(sample, "card-full", "--baseline", "base.json")] == [
        "new"
    ]


@pytest.mark.parametrize("scope", [["-s", "chat"], ["-s", "one"], ["-p", "bot"], ["--since", "1s"]])
def test_a_narrowed_run_keeps_the_rest_of_the_baseline(audit, sample, load, scope):
    for session in ("one", "two"):
        converse(sample, session, {"ada": UNSET, "coder": UNSET})
    database = load(sample)
    audit(database, "check", "--write-baseline", "base.json")
    assert audit(database, "check", "--write-baseline", "base.json", *scope).code == 0
    assert audit(database, "check", "--baseline", "base.json", "--fail-on", "warning").code == 0


def test_a_whole_run_drops_what_was_fixed(audit, sample):
    sample.card("ada", "ada", ["Fact"] * 40)
    audit(sample, "check", "--write-baseline", "base.json")
    sample.card("ada", "ada", [])
    audit(sample, "check", "--write-baseline", "base.json")
    assert "card-full" not in Path("base.json").read_text()


@pytest.mark.parametrize(
    ("check", "command", "opening"),
    [("queue-stalled", "pipeline", "STALLED."), ("split-drawer", "drawers", "SPLIT.")],
)
def test_an_ignore_changes_the_exit_code_and_no_verdict(
    audit, sample, settings, check, command, opening
):
    EXAMPLES[check](sample, True)
    settings(ignore(check))
    document = audit(sample, command, "--json").json
    assert (document["exit_code"], document["findings"]) == (0, [])
    assert document["headline"].startswith(opening) and f"Ignored: {check}" in document["headline"]


def test_an_ignored_fault_is_no_all_clear(audit, sample, load, settings):
    before = load(sample).dsn
    EXAMPLES["split-drawer"](sample, True)
    settings(ignore("split-drawer"))
    diff = audit("diff", before, load(sample).dsn, "--json").json
    assert (diff["exit_code"], diff["new"], len(diff["ignored"])) == (0, [], 1)
    for command in ("check", "config"):
        assert audit(sample, command).out.startswith("No other fault")


def test_ignores_reach_capture_and_clients(audit, sample, settings):
    transcript, hook = (EXAMPLES[name](sample, True) for name in ("capture", "level-capped"))
    settings(ignore("capture", subject="lost") + ignore("level-capped", subject="hermes"))
    assert audit(sample, "capture", *transcript).code == 0
    assert audit("clients", *hook, "--fail-on", "warning").code == 0


def test_plan_repairs_only_what_is_not_ignored(audit, sample, settings):
    for peer in ("bob", "cy"):
        sample.session(peer, {peer: {"observe_me": False}})
        sample.say(peer, peer, "Remember this.")
    settings(ignore("nobody-observed", subject="bob"))
    script = audit(sample, "plan").out
    assert "/peers/cy/config" in script and "/peers/bob/config" not in script


def test_an_ignore_hides_no_unrelated_fault_from_diff(audit, sample, load, settings):
    converse(sample, "editor", {"helper": UNSET, "sam": UNSET})
    before = load(sample).dsn
    converse(sample, "shell", {"kim": UNSET, "zed": UNSET})
    settings(ignore("split-drawer", subject="helper*"))
    diff = audit("diff", before, load(sample).dsn, "--json").json
    assert (diff["exit_code"], subjects(diff, "new")) == (1, [["kim", "zed"]])


def test_an_ignore_for_one_of_a_users_agents_hides_no_other(audit, sample, settings):
    for agent in ("helper", "lou", "max", "zed"):
        converse(sample, agent, {agent: UNSET, "sam": UNSET})
    settings(ignore("split-drawer", subject="helper*"))
    assert len(subjects(audit(sample, "check", "--json").json)) == 3


def test_a_partial_repair_is_neither_new_nor_fixed(audit, load):
    def state(users, spellings):
        sample = healthy()
        for number in range(users):
            converse(sample, f"s{number}", {"desk": UNSET, f"guest{number}": UNSET})
        for name in spellings:
            converse(sample, name, {name: UNSET})
        return load(sample).dsn

    worse, better = state(11, ["kim", "Kim", "KIM"]), state(10, ["kim", "Kim"])
    repaired, worsened = (
        audit("diff", *pair, "--json").json for pair in ((worse, better), (better, worse))
    )
    new = [f for f in repaired["new"] if f["check"] != "lost-observations"]
    assert (new, repaired["fixed"], worsened["fixed"]) == ([], [], [])
    assert [finding["baseline"] for finding in worsened["new"] if finding["baseline"]] == [
        "grown",
        "grown",
    ]


def test_config_still_offers_the_call_for_an_ignored_difference(audit, sample, settings):
    converse(sample, "code", {"ada": UNSET, "coder": UNSET})
    settings(ignore("split-drawer") + ignore("reference-mismatch"))
    assert "Option Let coder observe" in audit(sample, "config", "--reference", "bot").text


def test_a_split_that_gains_a_speaker_is_the_same_split(audit, sample, load, settings):
    converse(sample, "editor", {"helper": UNSET, "sam": UNSET})
    before = load(sample).dsn
    converse(sample, "editor", {"kim": UNSET})
    diff = audit("diff", before, load(sample).dsn, "--json").json
    assert (diff["fixed"], subjects(diff, "remaining")) == ([], [["helper", "kim", "sam"]])
    settings(ignore("split-drawer"))
    assert "Fixed: split-drawer." in audit("diff", before, load(healthy()).dsn).text
