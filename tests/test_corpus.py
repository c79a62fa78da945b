import json
import re
from collections import Counter
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from honcho_audit.service.outputs import FORMATS
from honcho_audit.sources.database.dump_file import open_dump
from tests.corpus import ANSWERS, FOLDER, dump, having, needs_corpus, restore
from tests.other_stores import plant_everywhere, write_transcript

pytestmark = [needs_corpus, pytest.mark.slow]


@pytest.fixture(scope="module")
def restored(server):
    with ExitStack() as stack:
        yield cache(lambda name: restore(name, stack.enter_context(server.scratch())))


@pytest.fixture(params=["dump", "dsn"])
def on(request, audit, restored):
    if request.param == "dump":
        return lambda name, command, *rest: audit(command, "--dump", dump(name), *rest)
    return lambda name, *arguments: audit(restored(name), *arguments)


@pytest.fixture(scope="module")
def loaded(server):
    def load(name):
        with open_dump(dump(name)) as script:
            return stack.enter_context(server.scratch()).load(script.read())

    with ExitStack() as stack:
        yield cache(load)


@pytest.fixture(params=["loaded", "restored"])
def tables(request, loaded, restored):
    """As `on`, but the tables that --dump would make are made once for many questions."""
    return loaded if request.param == "loaded" else restored


def picked(rows, *keys):
    return sorted([row[key] for key in keys] for row in rows)


@pytest.mark.parametrize("name", having("drawers"))
def test_drawers(on, name):
    keys = ("workspace", "observer", "observed", "observations")
    filled = [row for row in on(name, "drawers", "--json").json["drawers"] if row["observations"]]
    assert picked(filled, *keys) == picked(ANSWERS[name]["drawers"], *keys)


@pytest.mark.parametrize("name", having("routes"))
def test_routes(on, name):
    keys = ("workspace", "session", "speaker", "observers")
    routes = on(name, "config", "--json").json["routes"]
    assert picked(routes, *keys) == picked(ANSWERS[name]["routes"], *keys)


@pytest.mark.parametrize(
    ("name", "fact"),
    [
        pytest.param(name, fact, id=f"{name}-{number}")
        for name in having("facts")
        for number, fact in enumerate(ANSWERS[name]["facts"])
    ],
)
def test_facts(audit, tables, name, fact):
    result = audit(tables(name), "trace", fact["text"], "-w", fact["workspace"], "--json")
    trace = result.json
    assert (trace["verdict"], result.code) == (fact["verdict"], int(fact["verdict"] != "stored"))
    assert {row["public_id"]: row["fate"] for row in trace["messages"]} == fact["messages"]
    assert picked(trace["drawers"], "observer", "observed") == sorted(fact["drawers"])
    assert sorted(trace["rests_on_messages"]) == sorted(fact.get("rests_on_messages", []))
    with_text = [row for row in trace["observations"] if row["contains_text"]]
    if "link" in fact:
        assert {row["link"] for row in with_text} == {fact["link"]}
    if fact.get("backdated"):
        assert {row["latency_seconds"] for row in with_text} == {None}


@pytest.mark.parametrize("name", having("refused"))
def test_refused(on, name):
    result = on(name, "drawers")
    assert (result.code, result.out) == (3, "")
    assert "3.0 to 3.6" in result.err


def test_founding_case_drawers(on):
    result = on("incident", "drawers")
    assert result.code == 1
    assert result.out.startswith("SPLIT. In workspace hermes a recall gets 1,100 or 522")


def test_founding_case_trace(on):
    result = on("incident", "trace", "0.85")
    assert result.code == 0
    for words in ("+17 s", "claude-code's memory of itself", "user-default-hermes holds no copy"):
        assert words in result.text
    assert result.out.count(" said ") == 3
    assert "10.85" not in result.out
    stranded = on("incident", "trace", "0.85", "--reader", "user-default-hermes", "--json")
    assert (stranded.json["verdict"], stranded.code) == ("stranded", 1)


def test_founding_case_later_release(on):
    later = on("incident", "trace", "0.89.9", "--json").json["later_values"]
    assert [row["content"].split()[-1] for row in later] == ["0.89.10.", "0.89.12."]


def test_founding_case_config(on):
    screen = on("incident", "config").text
    assert screen.startswith("claude-code lacks observe_others, which hermes has.")
    assert "Recommended: have the client ask both drawers" in screen
    assert '"observe_me": false' not in screen
    differences = on("incident", "config", "--json").json["differences"]
    assert picked(differences, "peer", "setting", "severity") == [
        ["claude-code", "observe_me", "info"],
        ["claude-code", "observe_others", "warning"],
    ]


@pytest.mark.parametrize("name", having("drawers"))
def test_check_in_every_format(on, name):
    answers = ANSWERS[name]
    result = on(name, "check", *(f"--output={form}={form}" for form in FORMATS), "--include-text")
    outputs = {form: Path(form).read_text() for form in FORMATS}
    findings = json.loads(outputs["json"])["findings"]
    found = {(finding["workspace"], finding["check"]) for finding in findings}
    assert result.code == int(any(finding["severity"] == "error" for finding in findings))
    for workspace, checks in answers.get("must_find", {}).items():
        for check in checks:
            assert (workspace, check) in found
            for form in set(FORMATS) - {"json", "csv"}:
                assert re.search(f"{check}( .heuristic.)? · workspace {workspace}", outputs[form])
            assert re.search(f"^{check},\\w+,{workspace},", outputs["csv"], re.MULTILINE)
    for workspace, checks in answers.get("must_not_find", {}).items():
        assert found.isdisjoint((workspace, check) for check in checks)
    noisy = {finding["workspace"] for finding in findings if finding["severity"] != "info"}
    assert noisy.isdisjoint(answers.get("must_be_quiet", ()))
    for secret in answers.get("never_print", ()):
        assert secret not in "".join(outputs.values()) + result.text


def test_the_usual_repair_fixes_the_split_and_leaves_a_gap(audit):
    result = audit("diff", dump("incident"), dump("incident-fixed"), "--json")
    diff = result.json
    assert [finding["check"] for finding in diff["fixed"]] == ["split-drawer", "reference-mismatch"]
    assert [finding["check"] for finding in diff["new"]] == ["observer-gap"]
    assert picked(diff["settings"], "peer", "setting", "after") == [
        ["claude-code", "observe_others", True]
    ]
    changed = [row for row in diff["drawers"] if row["change"] != "idle"]
    assert picked(changed, "change", "after") == [["grew", 534], ["grew", 1118], ["new", 12]]
    assert result.code == 0


@pytest.mark.parametrize(
    ("name", "peer", "unread"),
    [("incident", "user-default-hermes", 1100), ("incident-fixed", "claude-code", 534)],
)
def test_a_hook_leaves_the_other_drawer_unread(on, name, peer, unread):
    Path("recall.sh").write_text(f'curl "$URL/v3/workspaces/hermes/peers/{peer}/chat"\n')
    findings = on(name, "clients", "recall.sh", "--json").json["findings"]
    assert [(f["check"], f["count"]) for f in findings] == [("unread-drawer", unread)]


@pytest.mark.parametrize("name", having("representation_api"))
def test_hooks_agree_with_what_honcho_returned(audit, restored, name):
    for recall in ANSWERS[name]["representation_api"]:
        body = json.dumps({"target": recall["target"]})
        Path("hook.sh").write_text(
            f"curl $URL/v3/workspaces/hermes/peers/{recall['peer']}/chat -d '{body}'"
        )
        fact, user = (
            audit(restored(name), "trace", text, "--client", "hook.sh", "--json").json
            for text in ("0.85", "user-default-hermes reported")
        )
        assert (fact["verdict"] == "stored") == recall["recalls_0.85"]
        assert (user["verdict"] == "stored") == recall["recalls_any_user_fact"]
        assert ("hook.sh" in fact["headline"]) == (fact["verdict"] == "stranded")


def test_the_founding_plan(on):
    script = on("incident", "plan").out
    comments = " ".join(script.replace("#", "").split())
    assert "claude-code without a target drops user-default-hermes's 522 observations" in comments
    assert re.findall("^honcho put .*", script, re.MULTILINE) == [
        "honcho put /v3/workspaces/hermes/sessions/claude-code/peers/claude-code/config "
        """'{"observe_others": true}'"""
    ]
    assert script.count('\n{"content": ') == 522


def test_a_fact_in_every_store_shows_on_one_timeline(on):
    labels = plant_everywhere(Path("stores"), "0.85")
    trace = on("incident", "trace", "0.85", "--also", "stores", "--json").json
    assert ({row["store"] for row in trace["elsewhere"]}, len(trace["messages"])) == (labels, 2)
    screen = on("incident", "trace", "0.85", "--also", "stores").out
    times = re.findall(r"^\d{4}-\S+ \S+", screen, re.MULTILINE)
    assert times == sorted(times) and len(times) >= len(labels) + 4


def test_capture_finds_exactly_what_was_dropped_cut_and_doubled(audit, new_database):
    database = new_database()
    reader = restore("incident", database)
    rows = database.sql(
        "SELECT id, peer_name = 'claude-code', content, created_at FROM messages "
        "WHERE session_name = 'claude-code' ORDER BY id"
    )
    write_transcript(
        "t.jsonl", [("assistant" if agent else "user", *turn) for _, agent, *turn in rows]
    )
    assert audit(reader, "capture", "t.jsonl", "--json").json["turns"] == []
    dropped, cut, doubled = (rows[line - 1][0] for line in (11, 22, 33))
    database.sql("ALTER TABLE messages DISABLE TRIGGER ALL")
    database.sql("DELETE FROM messages WHERE id = %s", [dropped])
    database.sql("UPDATE messages SET content = left(content, 30) WHERE id = %s", [cut])
    database.sql(
        "INSERT INTO messages (public_id, content, created_at, peer_name, workspace_name, "
        "session_name, seq_in_session) SELECT repeat('x', 21), content, created_at, peer_name, "
        "workspace_name, session_name, 99999 FROM messages WHERE id = %s",
        [doubled],
    )
    result = audit(reader, "capture", "t.jsonl", "--json")
    found = [(turn["fault"], turn["place"]) for turn in result.json["turns"]]
    assert (result.code, found) == (
        1,
        [("lost", "line 11"), ("cut", "line 22"), ("twice", "line 33")],
    )


def test_an_export_holds_every_live_observation_once_per_drawer(on):
    assert on("incident", "export", "out", "--format", "jsonl").code == 0
    rows = [json.loads(line) for path in Path("out").glob("*.jsonl") for line in path.open()]
    keys = ("workspace", "observer", "observed")
    counts = Counter(tuple(row[key] for key in keys) for row in rows)
    assert sorted([*drawer, n] for drawer, n in counts.items()) == picked(
        ANSWERS["incident"]["drawers"], *keys, "observations"
    )
    assert len({row["id"] for row in rows}) == len(rows) and all(
        row["source_messages"] for row in rows
    )


def test_founding_case_question_leads_to_the_value(on):
    screen = on("incident", "why", "which similarity threshold did we pick").text
    assert "0.85" in screen and "in claude-code's memory of itself alone" in screen


@pytest.mark.parametrize("name", ["recorded-a", "talk-42", "talk-50", "talk-b", "updates"])
def test_natural_talk_has_few_strong_leads(audit, name):
    path = FOLDER / "natural" / f"{name}.dump"
    found = audit("memory", "--dump", path, "--json", "--limit", "0").json
    strong = sum(lead["strong"] for key in ("changes", "repeats", "doubts") for lead in found[key])
    assert strong <= 0.02 * len(found["observations"])
