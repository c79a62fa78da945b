"""Every command's screen and JSON on our own sample rows.

`nox -s generate` rewrites the files beside this one. Read their diff before you commit.
"""

import json
import re
import shlex
from pathlib import Path

import pytest

from honcho_audit.cli.commands import COMMANDS
from honcho_audit.sources.demo.builder import AGENT, Sample
from honcho_audit.sources.demo.story import founding_case
from tests import examples
from tests.generated import assert_current
from tests.log.writing import chat, derivation, request, write_log
from tests.loopback import answering
from tests.other_stores import write, write_transcript
from tests.vectors import two_projects

FOLDER = Path(__file__).with_name("expected")
FAULTS = (
    *("split-drawer", "nobody-observed", "config-drift", "observer-gap", "capture-stopped"),
    *("machine-text", "duplicate-messages", "split-identity", "secret-stored", "queue-errors"),
    *("silent-deriver", "embedding-failed", "misfiled-subject", "ungrounded-value"),
    *("prompt-example", "summary-corrupt", "dream-overdue", "dangling-premise", "card-full"),
    "queue-stalled",
)

RUNS = {
    "why": "why 'it forgot which cut-off we set' --from recall.sh {garden}",
    "why-files": "why --from honcho.log --from honcho.json --from .env --verbose {garden}",
    "why-faults": "why --from notes {faults}",
    "drawers": "drawers {garden} --reader sam",
    "drawers-one": "drawers hermes:sam {garden}",
    "drawers-growth": "drawers --by day {garden}",
    "trace": "trace 0.72 {garden}",
    "trace-stranded": "trace 0.72 --reader sam --also notes --also session.jsonl {garden}",
    "trace-id": "trace --id UAEXNAfUhEAqymKHxLyAz {garden}",
    "trace-unmatched": "trace 온실 {garden}",
    "trace-reworded": "trace 'never on weekends' --reader helper {garden}",
    "trace-closest": "trace 'when does the sprinkler run' {garden}",
    "trace-nothing-drawn": "trace 'Lovely day' {garden}",
    "trace-not-found": "trace walnuts --also session.jsonl {garden}",
    "trace-lost": "trace kayak {faults}",
    "trace-pending": "trace canoe {faults}",
    "trace-card": "trace allotment {garden}",
    "memory": "memory sam --limit 4 {garden}",
    "memory-digest": "memory --since 1h {garden}",
    "memory-faults": "memory -w ungrounded-value {faults}",
    "review": "review sam -s editor {garden}",
    "pipeline-log": "pipeline --log honcho.log --client recall.sh {garden}",
    "drawers-log": "drawers --log honcho.log {garden}",
    "config": "config {garden}",
    "config-drift": "config -w config-drift {faults}",
    "grep": "grep 0.72 -C 1 --in all --also notes {garden}",
    "grep-summaries": "grep spoke --in summaries {faults}",
    "messages": "messages -s chat {garden}",
    "check": "check --reader sam {garden}",
    "check-verbose": "check --verbose {garden}",
    "check-faults": "check {faults}",
    "check-clean": "check -w embedding-failed --skip embedding-failed {faults}",
    "check-list": "check --list",
    "explain": "explain split-drawer",
    "pipeline": "pipeline {garden}",
    "pipeline-stalled": "pipeline -w queue-stalled {faults}",
    "diff": "diff {before} {after} --as-of latest",
    "clients": "clients honcho.json recall.sh .env {garden}",
    "clients-files": "clients honcho.json recall.sh",
    "recall": "recall Which? --expect 0.72 --reader sam --reader helper --url {url} {garden}",
    "recall-replay": "recall --replay --reader bot:ada {projects}",
    "recall-replay-nothing": "recall --replay --reader sam {garden}",
    "plan": "plan -w observer-gap {faults}",
    "plan-garden": "plan --limit 3 {garden}",
    "plan-forget": "plan --forget 0.72 {garden}",
    "plan-correct": "plan --forget 0.72 --remember cut-off=0.8 {garden}",
    "plan-by-hand": "plan -w card-full {faults}",
    "capture": "capture session.jsonl --injected {garden}",
    "export": "export memory {garden}",
}
WITHOUT_JSON = {"init": "init -o - {garden}", "demo": "demo", "skill": "skill"}
FORMATS = ("markdown", "csv", "junit", "github")


def every_fault():
    sample = Sample("")
    for check in FAULTS:
        sample.workspace = check
        examples.add_healthy_talk(sample)
        examples.EXAMPLES[check](sample, True)
    return sample


def repaired():
    sample = founding_case()
    sample.session("editor", {"helper": AGENT})
    sample.derive([sample.say("editor", "sam", "I bought a hoe.")], "sam has a hoe.", "helper")
    sample.say("editor", "helper", "Noted.")
    return sample


@pytest.fixture(scope="module")
def places(server):
    with (
        server.scratch() as garden,
        server.scratch() as faults,
        server.scratch() as after,
        server.scratch() as projects,
    ):
        projects.load(two_projects().dump())
        for database, build in ((garden, founding_case), (faults, every_fault), (after, repaired)):
            database.load(build().dump())
        yield {
            "garden": f"--as-of latest --dsn {shlex.quote(garden.dsn)}",
            "faults": f"--as-of latest --dsn {shlex.quote(faults.dsn)}",
            "projects": f"--as-of latest --dsn {shlex.quote(projects.dsn)}",
            "before": shlex.quote(garden.dsn),
            "after": shlex.quote(after.dsn),
        }


@pytest.fixture
def output_of(audit, places, monkeypatch):
    monkeypatch.setattr("honcho_audit.sources.honcho_api.perf_counter", lambda: 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    write("notes/plot.md", "---\nauthor: Sam\ndate: 2026-03-11\n---\n\nThe cut-off is 0.72.\n")
    hook = {"type": "hook_success", "hookName": "UserPromptSubmit", "content": "It was 0.72."}
    turns = [
        ("user", "I sow the broad beans in March.", "2026-03-09T09:00:20Z"),
        {"type": "attachment", "attachment": hook, "timestamp": "2026-03-09T09:00:21Z"},
        ("user", "And I never plant walnuts.", "2026-03-09T09:00:50Z"),
    ]
    write_transcript("session.jsonl", turns)
    hermes = {"workspace": "garden", "peerName": "sam", "dialecticReasoningLevel": "max"}
    write("honcho.json", json.dumps({"hosts": {"hermes": hermes}}))
    write("recall.sh", "curl -m 4 $URL/v3/workspaces/garden/peers/sam/chat\n")
    asked, refused = (request("peers/hermes/chat", s, workspace="garden") for s in (200, 422))
    write_log(chat("a", 41_200, 2400), chat("b", 97_000, 6100), derivation(9, 850), asked, refused)
    write(".env", "DIALECTIC_LEVELS__max__MODEL_CONFIG__MODEL=big\n")

    def run(line, *more):
        with answering("It is 0.65.") as url:
            result = audit(*shlex.split(line.format(**places, url=url)), *more)
        # Each script ends with the same program, which tests/cli/test_plan.py runs.
        return re.sub(r"(?s)(?<=<<'END_OF_RUNNER').*?END_OF_RUNNER", " …", result.out), result.code

    return run


@pytest.fixture(autouse=True)
def steady_label(monkeypatch):
    monkeypatch.setattr("honcho_audit.sources.database.dsn.Target.label", "the database")


@pytest.mark.parametrize("name", RUNS | WITHOUT_JSON)
def test_screen(output_of, name):
    line = (RUNS | WITHOUT_JSON)[name]
    screen, code = output_of(line)
    assert_current(FOLDER / f"{name}.txt", f"$ audit {line}\n{screen}[exit {code}]\n")


@pytest.mark.parametrize("name", RUNS)
@pytest.mark.slow
def test_json(output_of, name):
    text, code = output_of(RUNS[name], "--json")
    document = json.loads(text)
    assert document["exit_code"] == code
    if not document["source"]:
        assert re.fullmatch(r"\d{4}-.*Z", document["as_of"])
        document["as_of"] = "2026-01-01T00:00:00Z"
    assert_current(FOLDER / f"{name}.json", json.dumps(document, indent=1, sort_keys=True) + "\n")


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.slow
def test_other_formats(output_of, form):
    assert_current(FOLDER / f"check.{form}", output_of(RUNS["check"], "--format", form)[0])


@pytest.mark.slow
def test_the_first_rows_of_each_csv(output_of):
    tables = {
        name: "".join(output_of(line, "--format", "csv")[0].splitlines(keepends=True)[:3])
        for name, line in RUNS.items()
        if name != "export"
    }
    assert_current(
        FOLDER / "csv.txt", "\n".join(f"# {name}\n{table}" for name, table in tables.items())
    )


def test_every_command_is_pinned():
    pinned = {line.split()[0] for line in (RUNS | WITHOUT_JSON).values()}
    assert pinned == set(COMMANDS)
