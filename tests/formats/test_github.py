from pathlib import Path

import pytest

from honcho_audit.present.formats.github import SUMMARY_BYTES, fit_summary
from honcho_audit.sources.demo.builder import USER

ARGUMENTS = ("check", "--only", "machine-text", "--format", "github", "--include-text")


def with_warnings(sample, count):
    for number in range(count):
        sample.workspace = f"space-{number:02}"
        sample.session("chat", {"ada": USER})
        sample.say("chat", "ada", "System (untrusted): ##[error]x\n::error::y")
    return sample


@pytest.mark.parametrize(("count", "logged"), [(10, 0), (13, 3)])
def test_the_verdict_and_then_ten_of_a_kind(audit, sample, count, logged):
    verdict, *lines = audit(with_warnings(sample, count), *ARGUMENTS).out.splitlines()
    assert verdict.startswith("::notice title=audit check::")
    assert verdict.endswith("the log has 3 warnings more." if logged else "Exit 0.")
    assert [line.split()[0] for line in lines] == ["::warning"] * 10 + ["[warning]"] * logged
    assert not any("##[" in line for line in lines[10:])
    assert len({line.partition("space-")[2][:2] for line in lines}) == count


def test_the_summary_counts_what_the_step_has_written(audit, sample, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary")
    Path("summary").write_text("x" * (SUMMARY_BYTES - 1000) + "\n")
    audit(with_warnings(sample, 13), *ARGUMENTS)
    assert Path("summary").stat().st_size < SUMMARY_BYTES
    _, headline, *_, note = Path("summary").read_text().splitlines()
    assert (
        headline.startswith("## Found") and "In all, 13 warnings" in headline and "was cut" in note
    )


def test_a_summary_is_cut_by_bytes_and_outside_code(tmp_path):
    markdown = "## Plan\n\n````sh\n```\n" + "가나다라\n" * 100_000 + "````\n"
    cut = fit_summary(markdown, tmp_path / "summary")
    assert SUMMARY_BYTES - 20 < len(cut.encode()) < SUMMARY_BYTES
    assert "가나다라\n````\n\n**This report was cut**" in cut


def test_a_summary_that_fits_is_whole_and_a_full_file_gets_nothing(tmp_path):
    assert fit_summary("## Fine\n", tmp_path / "summary") == "## Fine\n"
    (tmp_path / "summary").write_text("x" * (SUMMARY_BYTES - 5))
    assert fit_summary("## Fine\n", tmp_path / "summary") == ""
