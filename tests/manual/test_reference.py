"""docs/reference.md, from the definitions that --help prints."""

import pytest

from honcho_audit.cli import options
from honcho_audit.cli.commands import COMMANDS
from honcho_audit.service.outputs import FORMATS
from tests.generated import ROOT, assert_current

ESCAPED_BAR = "\\|"
SHARED = {
    "Source": options.SOURCE,
    "Connection": options.CONNECTION,
    "Scope": options.SCOPE,
    "Readers and roles": options.PEERS,
    "Output": options.OUTPUT,
}


def table(rows):
    assert [option.name for option in rows if not option.help] == []
    lines = [f"| `{option.usage.replace('|', ESCAPED_BAR)}` | {option.help} |" for option in rows]
    return "\n".join(["| Option | Meaning |", "|---|---|", *lines])


def reference():
    parts = ["# Command reference", "Generated from `--help`. Options go after the command."]
    for name, command in COMMANDS.items():
        groups = [title for title, group in SHARED.items() if group[0] in command.options]
        own = [row for row in command.options if not any(row in SHARED[g] for g in groups)]
        parts += [f"## audit {name}", command.help, "\n".join(["```sh", *command.examples, "```"])]
        if own:
            parts.append(table(own))
        if groups:
            links = [f"[{title}](#{title.lower().replace(' ', '-')})" for title in groups]
            parts.append(f"Shared options: {', '.join(links)}.")
    parts.append("## Shared options")
    for title, group in SHARED.items():
        parts += [f"### {title}", table(group)]
    return "\n\n".join(parts) + "\n"


def test_the_reference_is_current():
    assert_current(ROOT / "docs/reference.md", reference())


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_is_in_the_help_and_the_manual(audit, name):
    assert name in audit("check", "--help").text.partition("--format ")[2].partition("--json")[0]
    assert f"| `{name}` |" in (ROOT / "docs/output.md").read_text()
