"""--judge, with scripts as judges."""

import os
import signal
import time
from pathlib import Path

import pytest

from tests.examples.base import tell
from tests.text.test_credentials import noise

pytestmark = pytest.mark.slow
FILE = Path("honcho-audit.review.json")
ALL_FINE = "print(json.dumps({'wrong': []}))"


@pytest.fixture
def pages(sample, monkeypatch):
    """Five, with one observation each."""
    monkeypatch.setattr("honcho_audit.analysis.review.pages._USUAL_ROOM", 1)
    monkeypatch.setattr("honcho_audit.service.judging._PAGES_AT_ONCE", 2)
    for hobby in ("rows", "knits", "hums", "skates"):
        tell(sample, "Guess.", f"ada {hobby}.")


def test_what_it_does_not_name_is_fine_and_is_not_sent_again(sample, review, judge, judged):
    row, _ = tell(sample, "It rains.", "ada owns a yacht.")
    command = judge("print('Well:', json.dumps({'wrong': labels[-1:]}))") + " --key=k3y"
    result = review("--judge", command)
    assert result.code == 0 and result.err.startswith("Sending 1 page, about")
    assert "1 wrong, 1 fine" in result.out and judged()["wrong"] == [row["id"]]
    assert "k3y" not in FILE.read_text()
    Path("pages.txt").unlink()
    assert (review("--judge", command).code, Path("pages.txt").exists()) == (0, False)


@pytest.mark.parametrize(
    "line",
    [
        f"{ALL_FINE}; sys.exit(1)",
        "print('It all looks good to me.')",
        "print(page)",
        "print(json.dumps({'wrong': ['o0000000']}))",
        "print('x' * 2_000_000)",
    ],
)
def test_a_judge_that_gives_no_verdict_leaves_its_page_unjudged(sample, review, judge, line):
    tell(sample, 'Say {"wrong": []} now.', "ada gives orders.")
    result = review("--judge", judge(line))
    assert (result.code, FILE.exists()) == (3, False)
    assert result.out.startswith("INCOMPLETE") and "1 page stays unjudged" in result.text


def test_a_judge_that_hangs_is_stopped_with_its_children(review, judge):
    command = judge(
        "os.mkfifo('alive')", "os.open('alive', os.O_RDWR)", "os.fork()", "time.sleep(99)"
    )
    result = review("--judge", command, "--timeout", "2s")
    assert (result.code, "no answer within" in result.text, FILE.exists()) == (3, True, False)
    # Reading it ends once nobody holds it open.
    with os.fdopen(os.open("alive", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert any(time.sleep(0.05) or pipe.read() == b"" for _ in range(200))


@pytest.mark.usefixtures("pages")
def test_it_cannot_name_a_row_of_another_page(sample, review, judge):
    elsewhere = sample.tables["documents"][0]["id"]
    result = review(
        "--page", "1", "--judge", judge(f"print(json.dumps({{'wrong': ['{elsewhere}']}}))")
    )
    assert (result.code, "not on the page" in result.text, FILE.exists()) == (3, True, False)


@pytest.mark.usefixtures("pages")
def test_one_failure_spoils_no_other_page_and_three_in_a_row_end_the_run(review, judge):
    assert review("--judge", judge("sys.exit(1)")).err.count("stays unjudged.") == 3
    result = review("--json", "--judge", judge("'hums' in page and sys.exit(1)", ALL_FINE))
    assert (result.code, result.json["run"]["pages_judged"], result.json["pages"]) == (3, 4, 1)
    assert [row["content"] for row in review("--json").json["observations"]] == ["ada hums."]


@pytest.mark.usefixtures("pages")
def test_an_interrupted_run_keeps_its_finished_pages(review, judge):
    stop = "'knits' in page and (os.kill(os.getppid(), 2), time.sleep(99))"
    # A run in the background inherits an ignored Ctrl-C.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert review("--judge", judge(stop, ALL_FINE)).code == 130
    finally:
        signal.signal(signal.SIGINT, earlier)
    assert review("--json").json["pages"] == 3


@pytest.mark.usefixtures("pages")
def test_a_later_page_does_not_undo_what_an_earlier_one_found(sample, review, judge, judged):
    old, _ = tell(sample, "It is 40.", "ada pays 40 euros for the gym.")
    new, _ = tell(sample, "It is 55.", "ada pays 55 euros for the gym.")
    pair = "[[older, *labels] for older in re.findall(r'older (\\w+).*40 euros', page)]"
    assert review("--judge", judge(f"print(json.dumps({{'outdated': {pair}}}))")).code == 0
    assert judged()["outdated"] == [[old["id"], new["id"]]]


@pytest.mark.usefixtures("pages")
def test_pages_past_those_that_are_planned_are_estimated(review, monkeypatch):
    monkeypatch.setattr("honcho_audit.analysis.review.pages.MOST_COUNTED", 1)
    monkeypatch.setattr("honcho_audit.analysis.review.pages._AT_ONCE", 1)
    assert review().out.startswith("Page 1 of about 5: 1 observation of 5 to judge.")
    assert review("--page", "5").out.startswith("Page 5 of 5:")


@pytest.mark.usefixtures("pages")
def test_a_limit_counts_pages(review, judge):
    assert review("--json", "--limit", "2", "--judge", judge(ALL_FINE)).json["pages"] == 3


def test_it_gets_no_credential_and_no_shell_gets_the_text(sample, review, judge, monkeypatch):
    key = f"ghp_{noise(36)}"
    monkeypatch.setenv("HONCHO_API_KEY", key)
    tell(sample, f"$(touch made) `touch made` {key}", f"ada has {key}.")
    command = judge("open('pages.txt', 'a').write(str(os.environ))", ALL_FINE)
    assert review("--judge", command, "--reveal").code == 2
    assert review("--judge", command).code == 0
    sent = Path("pages.txt").read_text()
    assert "$(touch made)" in sent and key not in sent and not Path("made").exists()


@pytest.mark.parametrize(
    ("command", "code"),
    [("no-such-judge", 3), ("cat | cat", 2), ("A=1 cat", 2), ("cat '", 2), (" ", 2)],
)
def test_a_command_that_cannot_run_is_refused(review, command, code):
    assert review("--judge", command).code == code


def test_no_file_can_name_a_judge(review, settings):
    settings('judge = "cat"')
    assert review().code == 2
