"""docs/reference.md, from the definitions that --help prints."""

import pytest
from typer.main import get_command

from honcho_audit.cli import options
from honcho_audit.cli.commands import COMMANDS
from honcho_audit.cli.parsing import build_app
from honcho_audit.service.outputs import FORMATS
from tests.generated import ROOT, assert_current

SHARED = {
    "Source": options.SOURCE,
    "Connection": options.CONNECTION,
    "Scope": options.SCOPE,
    "Readers and roles": options.PEERS,
    "Output": options.OUTPUT,
}


def table(parameters):
    rows = ["| Option | Meaning |", "|---|---|"]
    for parameter in parameters:
        flags = ", ".join(flag for flag in parameter.opts if flag.startswith("-"))
        choices = "|".join(parameter.type_descriptor.choices or ())
        value = parameter.metavar or choices or ("" if flags else parameter.name.upper())
        assert parameter.help, f"{parameter.name} has no help"
        usage = f"{flags} {value}".strip().replace("|", r"\|")
        rows.append(f"| `{usage}` | {parameter.help} |")
    return "\n".join(rows)


def reference():
    commands = get_command(build_app(COMMANDS, print)).commands
    parts = ["# Command reference", "Generated from `--help`. Options go after the command."]
    for name in COMMANDS:
        ours, command = COMMANDS[name], commands[name]
        groups = [title for title, group in SHARED.items() if group[0] in ours.parameters]
        shared = {parameter.name for title in groups for parameter in SHARED[title]}
        own = [parameter for parameter in command.params if parameter.name not in shared]
        links = [f"[{title}](#{title.lower().replace(' ', '-')})" for title in groups]
        parts += [f"## audit {name}", command.help, "\n".join(["```sh", *ours.examples, "```"])]
        parts += [table(own)] if own else []
        parts += [f"Shared options: {', '.join(links)}."] if links else []
    every = {parameter.name: parameter for parameter in commands["drawers"].params}
    parts.append("## Shared options")
    for title, group in SHARED.items():
        parts += [f"### {title}", table(every[parameter.name] for parameter in group)]
    return "\n\n".join(parts) + "\n"


def test_the_reference_is_current():
    assert_current(ROOT / "docs/reference.md", reference())


@pytest.mark.parametrize("words", [[], *([name] for name in COMMANDS)], ids=str)
@pytest.mark.slow
def test_help_shows_no_type_beside_a_flag(audit, words):
    screen = audit(*words, "--help").out
    assert "--help" in screen and "<bool>" not in screen


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_is_in_the_help_and_the_manual(audit, name):
    assert name in audit("check", "--help").text.partition("--format ")[2].partition("--json")[0]
    assert f"| `{name}` |" in (ROOT / "docs/output.md").read_text()
