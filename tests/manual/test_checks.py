"""Each check finds its example and passes its near miss, and its page shows the finding."""

import re

import pytest

from honcho_audit.checks.catalog import all_checks
from honcho_audit.findings import describe
from tests.examples import EXAMPLES, healthy
from tests.generated import ROOT, assert_current
from tests.loopback import answering

each_check = pytest.mark.parametrize("check", all_checks().values(), ids=all_checks())
# These two kinds are listed only when they fail or find something. Any other must say "passed".
PARTS_OF_A_COMMAND = {"client-file", "database", "transcripts", "export", "install-file", "judge"}
OF_CLIENT_FILES = {
    *("capture-blocked", "level-mismatch", "level-capped", "short-timeout", "client-contradicted"),
    "unread-setting",
}
# They read citations, premises, the dream history, or the queue that tenants share.
DIFFER_IN_3_6 = (
    *("queue-stalled", "queue-errors", "silent-deriver", "slow-derivation", "expected-fact"),
    *("dangling-premise", "double-dream", "dream-overdue", "lost-observations", "secret-stored"),
    *("ungrounded-value", "wrong-speaker", "prompt-example", "observer-gap"),
)
INTRODUCTION = """# Checks

Causes come before their symptoms, here and in reports. Each page says what a check finds, what that
costs, how to repair it and when it can be wrong; `audit explain ID` prints the same text. A
heuristic check rests on patterns and thresholds. The last six are parts of a command, which are
listed among its checks only when they fail.

| Check | Severity | Stage | Run by | Finds |
|---|---|---|---|---|
"""


@pytest.fixture
def run_example(audit, load, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def run(check, faulty, *more, tenant=None):
        sample = healthy(tenant)
        arguments = EXAMPLES[check.id](sample, faulty) or []
        only = ["--only", check.id] if check.command == "check" else []
        with answering("It is rye.") as url:
            monkeypatch.setenv("HONCHO_BASE_URL", url)
            source = [] if check.command == "diff" else [load(sample)]
            return audit(*source, check.command, *only, *arguments, *more)

    return run


@pytest.mark.parametrize(
    ("check", "tenant"),
    [
        *(pytest.param(check, None, id=f"3.0-{name}") for name, check in all_checks().items()),
        *(pytest.param(all_checks()[name], "default", id=f"3.6-{name}") for name in DIFFER_IN_3_6),
    ],
)
@pytest.mark.parametrize("faulty", [True, False], ids=["fault", "near miss"])
def test_the_fault_is_found_and_the_near_miss_is_not(run_example, check, faulty, tenant):
    document = run_example(check, faulty, "--json", tenant=tenant).json
    outcomes = [row["outcome"] for row in document["checks"] if row["id"] == check.id]
    if faulty:
        assert outcomes == ["errored" if check.id in PARTS_OF_A_COMMAND else "found"]
    elif check.id in PARTS_OF_A_COMMAND | OF_CLIENT_FILES:
        assert outcomes == [] and document["exit_code"] in (0, 1)
        if check.command == "clients":
            assert {client["understood"] for client in document["clients"]} == {True}
    else:
        assert outcomes == ["passed"]


@each_check
@pytest.mark.slow
def test_the_page_shows_the_example(run_example, check):
    screen = run_example(check, True).out
    opening = rf"(?m)^(?:ERROR|WARNING|INFO|FAILED) +{check.id}\b.*\n(?: {{8}}.*\n)*"
    if block := re.search(opening + r"(?:  [A-Z].*\n(?: {8}.*\n)*)*", screen):
        # The page already has the cost and the usual fix.
        shown = re.sub(r"(?m)^  (?:Cost|Fix) .*\n(?: {8}.*\n)*", "", block[0])
    else:
        shown = re.match(r"(?s).*?\n(?=database )", screen)[0]
    page = ROOT / "docs/checks" / f"{check.id}.md"
    written = page.read_text().partition("## Example")[0].rstrip()
    assert re.findall(r"(?m)^#.*", written) == [f"# {check.id}", "## Cost", "## Fix", "## Limits"]
    assert_current(page, f"{written}\n\n## Example\n\n```text\n{shown}```\n")


def test_a_check_names_only_commands_that_run_checks():
    source = "".join(path.read_text() for path in ROOT.glob("src/honcho_audit/answers/*.py"))
    running = set(re.findall(r'checks_of\("(\w+)"\)', source))
    assert {name for check in all_checks().values() for name in check.also_in} <= running


def test_the_index_is_current():
    rows = []
    for check in all_checks().values():
        severity = f"{check.severity}, heuristic" if check.heuristic else check.severity
        commands = dict.fromkeys([check.command, *check.also_in, *["pipeline"] * bool(check.flow)])
        cells = [f"[{check.id}](checks/{check.id}.md)", severity, check.stage, ", ".join(commands)]
        rows.append(f"| {' | '.join(cells)} | {describe(check.id).finds.partition('. ')[0]} |\n")
    assert_current(ROOT / "docs/checks.md", INTRODUCTION + "".join(rows).replace(". |", " |"))
    assert {page.stem for page in ROOT.glob("docs/checks/*.md")} == set(all_checks())
