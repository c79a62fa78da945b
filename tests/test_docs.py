"""Keeps the manual true. `python -m tests.test_docs` rewrites the reference of checks."""

import re
import textwrap
from pathlib import Path

import pytest

from honcho_audit.checks.client_files import CLIENT_CHECKS
from honcho_audit.checks.runner import all_checks
from honcho_audit.cli.main import COMMANDS
from honcho_audit.honcho.thresholds import Thresholds
from honcho_audit.settings.toml_file import KEYS, read_settings_file

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
MANUAL = "\n".join(PAGES.values())


def reference_of_checks():
    parts = [
        "# Checks",
        "Causes come before their symptoms, here and in reports. `audit explain ID` prints the "
        "same text.\nA heuristic check rests on patterns and thresholds, and can be wrong.\n"
        "The last four look at client files, and only `audit clients` runs them.",
    ]
    for check in (all_checks() | CLIENT_CHECKS).values():
        kind = f"{check.severity.capitalize()}{', heuristic' * check.heuristic}"
        details = {"Cost": check.cost, "Fix": check.fix, "Limits": check.limits}
        items = [f"- **{name}:** {text}" for name, text in details.items()]
        parts += [
            f"## {check.id}",
            textwrap.fill(f"{kind}; stage: {check.stage}. {check.finds}", 100),
            "\n".join(
                textwrap.fill(item, 100, subsequent_indent="  ", break_on_hyphens=False)
                for item in items
            ),
        ]
    return "\n\n".join(parts) + "\n"


def test_the_reference_of_checks_is_current():
    assert PAGES["checks.md"] == reference_of_checks()


@pytest.mark.parametrize("check", all_checks())
def test_each_check_has_a_fault_and_a_near_miss_among_its_tests(check):
    tests = (ROOT / "tests/checks" / f"test_{check.replace('-', '_')}.py").read_text()
    assert tests.count("def test_") >= 2


def test_every_command_and_setting_is_in_the_manual():
    assert [command.name for command in COMMANDS if f"audit {command.name}" not in MANUAL] == []
    assert [key for key in KEYS if key not in PAGES["settings.md"]] == []
    for name, entry in Thresholds().described().items():
        assert re.search(rf"`{name}` \|.*\| {str(entry['value']).lower()} \|", PAGES["settings.md"])


def test_every_toml_example_loads():
    examples = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    for example in examples:
        Path("example.toml").write_text(example)
        assert read_settings_file(Path("example.toml"))
    assert examples


def test_the_read_only_role_is_enough(audit, sample, load):
    database = load(sample)
    role = f"{database.keywords['dbname']}_role"
    script = re.search(r"```sql\n(.*?)```", PAGES["ci.md"], re.DOTALL)[1]
    database.sql(script.replace("honcho_audit", role).replace("ROLE postgres", "ROLE CURRENT_USER"))
    assert audit(database.changed(user=role, password="choose-a-password"), "check").code == 0


def test_every_query_is_used():
    code = "".join(path.read_text() for path in ROOT.glob("src/**/*.py"))
    queries = {path: path.read_text() for path in ROOT.glob("queries/**/*.sql")}
    for path in queries:
        name = str(path.relative_to(ROOT / "queries").with_suffix("")).removeprefix("compat/")
        assert f'"{name}"' in code or any("{{" + name + "}}" in sql for sql in queries.values()), (
            name
        )


if __name__ == "__main__":
    (ROOT / "docs/checks.md").write_text(reference_of_checks())
