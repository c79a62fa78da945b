import json
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest

from honcho_audit.checks.catalog import checks_of
from honcho_audit.service.outputs import FORMATS
from honcho_audit.sources.demo.builder import UNSET

PRIVATE = "ada chose 31337 for the private vault."


def split(sample, session="code"):
    sample.session(session, {"ada": UNSET, "coder": UNSET})
    for peer in ("ada", "coder"):
        sample.derive([sample.say(session, peer, "Hello.")], f"{peer} said hello.")


@pytest.fixture
def faulty(sample):
    split(sample)
    sample.derive([sample.say("chat", "ada", "A private word.")], PRIVATE, "bot")
    return sample


def test_a_healthy_database_is_quiet_and_says_what_it_assumed(audit, sample):
    result = audit(sample, "check", "--fail-on", "warning")
    assert result.code == 0 and result.out.startswith(
        f"No fault found by {len(checks_of('check')) - 6} checks."
    )
    assert "recall was not checked" in result.text and "default thresholds" in result.text
    details = ("batch_tokens=512", "slow-derivation: no --max-latency", "Passed split-drawer")
    verbose = audit(sample, "check", "--verbose").text
    assert all(words in verbose and words not in result.text for words in details)


@pytest.mark.slow
def test_the_format_never_changes_the_exit_code(audit, faulty, load):
    database = load(faulty)
    assert {audit(database, "check", "--format", name).code for name in FORMATS} == {1}
    assert audit(database, "check", "--fail-on", "never").code == 0
    assert audit(database, "check", "--skip", "split-drawer").code == 0
    assert audit(database, "check", "--skip", "split-drawer", "--fail-on", "warning").code == 1


def test_several_outputs_without_conversation_text(audit, faulty, load, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary")
    database, files = load(faulty), ("a.xml", "a.html", "summary")
    arguments = ["--format", "github", "-o", "-", "-o", "a.xml", "-o", "a.html", "-o", "a.json"]
    result = audit(database, "check", *arguments)
    outputs = [result.out, *(Path(name).read_text() for name in files)]
    assert all("ungrounded-value" in text and "private" not in text for text in outputs)
    assert result.out.splitlines()[1].startswith("::error title=split-drawer::")
    assert json.loads(Path("a.json").read_text())["findings"][1]["quotes"] == [PRIVATE]
    suite = ElementTree.parse("a.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == [
        str(len(checks_of("check"))),
        "1",
        "0",
    ]
    assert all(words in outputs[2] for words in ('class="heat"', "<svg", 'class="bar"'))
    assert "http" not in outputs[2].replace("http-equiv", "")
    result = audit(database, "check", *arguments, "--include-text")
    assert all(PRIVATE in text for text in (result.out, *(Path(n).read_text() for n in files)))


def test_one_check_that_errors_does_not_stop_the_others(audit, faulty, load):
    database = load(faulty)
    reader = database.as_reader()
    database.sql(f"REVOKE SELECT ON message_embeddings FROM {reader.keywords['user']}")
    result = audit(reader, "check", "--json", "--write-baseline", "base.json")
    outcomes = {check["id"]: check["outcome"] for check in result.json["checks"]}
    assert (outcomes["embedding-failed"], outcomes["ungrounded-value"]) == ("errored", "found")
    assert result.code == 3 and result.json["headline"].startswith("INCOMPLETE")
    assert not Path("base.json").exists()


def test_ignores(audit, faulty, settings):
    entries = [
        'check = "split-drawer"\nworkspace = "home"\nsubject = "*coder*"\nexpires = 2999-01-01',
        'check = "ungrounded-value"\nexpires = 2020-01-01',
        'check = "card-full"',
    ]
    settings("".join(f'[[ignore]]\nreason = "known"\n{entry}\n' for entry in entries))
    result = audit(faulty, "check", "--json")
    document = result.json
    assert (result.code, [f["check"] for f in document["findings"]]) == (0, ["ungrounded-value"])
    assert [row["check"] for row in document["ignored"]] == ["split-drawer"]
    assert [row["expired"] for row in document["unused_ignores"]] == [True, False]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            '[[ignore]]\ncheck = "split-drawr"\nreason = "x"',
            "split-drawr. Did you mean split-drawer",
        ),
        ('[[ignore]]\ncheck = "split-drawer"', "ignore[1]: reason is missing"),
        ('skip = ["card-ful"]', "card-ful"),
        ('[[expect]]\ntxt = "a"', "expect[1].txt"),
        ("[[expect]]\ntext = 0.85", "Put text in quotes"),
        ('[expect]\ntext = "a"', "Write [[expect]]"),
        ('baseline = "absent.json"', "Cannot read absent.json"),
    ],
)
def test_a_mistake_in_the_settings_is_named(audit, settings, text, words):
    settings(text)
    result = audit("check", "--demo")
    assert (result.code, result.out) == (2, "") and words in result.text


@pytest.mark.slow
def test_a_baseline_fails_only_on_new_or_grown_findings(audit, faulty):
    def statuses():
        result = audit(faulty, "check", "--json", "--baseline", "base.json")
        return result.code, [finding["baseline"] for finding in result.json["findings"]]

    assert audit(faulty, "check", "--write-baseline", "base.json").code == 0
    assert not any(word in Path("base.json").read_text() for word in ("private", "ada", "coder"))
    assert audit(faulty, "check", "--only", "card-full", "--write-baseline", "base.json").code == 0
    assert statuses() == (0, ["known", "known"])
    faulty.card("ada", "ada", ["x"] * 40)
    assert statuses() == (0, ["known", "known", "new"])
    split(faulty, "more")
    assert statuses() == (1, ["grown", "known", "new"])


def test_a_baseline_of_version_1_still_opens(audit, faulty):
    baseline = Path(__file__).with_name("baseline-v1.json")
    findings = audit(faulty, "check", "--json", "--baseline", baseline).json["findings"]
    assert [finding["baseline"] for finding in findings] == ["known", "known"]


def test_another_file_is_never_overwritten_by_a_baseline(audit, sample):
    Path("notes.json").write_text('{"mine": 1}')
    assert audit(sample, "check", "--write-baseline", "notes.json").code == 2
    assert Path("notes.json").read_text() == '{"mine": 1}'


def test_init_writes_settings_that_load(audit, faulty, load):
    faulty.note('odd"\nname', "ada", "Hello.")
    database = load(faulty)
    assert audit(database, "init").code == 0
    text = Path("honcho-audit.toml").read_text()
    assert tomllib.loads(text) == {"format_version": 1, "schema": "public", "readers": []}
    assert '# "home/bot:ada",' in text and '# check = "split-drawer"' in text
    assert audit(database, "check").code == 1
    assert audit(database, "init").code == 2


def test_list_and_explain_need_no_database(audit):
    assert len(audit("check", "--list", "--json").json["catalog"]) == len(checks_of("check")) >= 25
    assert "heuristic" in audit("explain", "ungrounded-value").out
    assert "Did you mean card-full" in audit("explain", "cardfull").err


@pytest.mark.parametrize(
    "name",
    ["capture", "recall", "client-file", "database", "transcripts", "export", "install-file"],
)
def test_every_id_that_a_report_can_show_is_explained(audit, name):
    assert audit("explain", name, "--json").json["check"]["fix"]


def test_each_finding_has_its_own_fix_and_its_rows_say_what_they_are(audit, sample):
    split(sample)
    blocks = audit(sample, "check", "--reader", "ada").out.split("\n\n")[1:3]
    assert [block.count("  Fix ") for block in blocks] == [1, 1]
    # Rows that the message names are not listed again.
    assert "In session code" in blocks[0] and "Rows  " not in blocks[0]
    assert "Rows  observation " in blocks[1]
    assert "same cause as above" in blocks[1]


def test_many_findings_of_one_check_fit_a_screen(audit, sample):
    for number in range(200):
        sample.card(f"guest{number}", f"guest{number}", ["Fact"] * 40)
    screen = audit(sample, "check").out
    assert len(screen.splitlines()) < 40 and "Showing 3 of 200 card-full" in screen
