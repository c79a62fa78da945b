"""The --help screens. Typer's own would load a Markdown parser and a validator."""

import shutil
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence

from .commands import COMMANDS, GROUPS
from .options import Option

_ABOUT = (
    'When your agent forgets or invents something, say so: audit why "it forgot my address"\n\n'
    "It reads Honcho's Postgres and never writes to it. Options go after the command."
)
_HELP = ("-h, --help", "Show this message.")
_OWN_OPTIONS = [
    ("--version", "Show the version."),
    ("--install-completion", "Install completion for the current shell."),
    ("--show-completion", "Show that completion, to copy or change it."),
    _HELP,
]
_EXIT_CODES = "Exit codes: 0 clean, 1 findings or no match, 2 wrong usage, 3 not completed."
_WIDEST = 100

Sections = dict[str, list[tuple[str, str]]]


def help_for(name: str | None) -> str:
    """For a command, or for all of them."""
    sections: Sections = defaultdict(list)
    if name is None:
        sections |= {group: [] for group in GROUPS}
        for command_name, command in COMMANDS.items():
            sections[command.group].append((command_name, command.help.partition("\n")[0]))
        sections["Options"] = _OWN_OPTIONS
        return _screen("COMMAND [OPTIONS]", _ABOUT, sections, ["Example: audit demo", _EXIT_CODES])
    command = COMMANDS[name]
    for option in command.options:
        sections[option.section].append((option.usage, option.help))
    sections["Options"].append(_HELP)
    arguments = [_in_usage(option) for option in command.options if not option.flags]
    examples = [f"Example: {example}" for example in command.examples]
    return _screen(" ".join([name, *arguments, "[OPTIONS]"]), command.help, sections, examples)


def _in_usage(argument: Option) -> str:
    return argument.usage if argument.required else f"[{argument.usage}]"


def _screen(usage: str, about: str, sections: Sections, closing: Sequence[str]) -> str:
    width = max(min(shutil.get_terminal_size().columns, _WIDEST), 60)
    parts = [f"Usage: audit {usage}", *(textwrap.fill(text, width) for text in about.split("\n\n"))]
    parts += ["\n".join([f"{title}:", *_rows(rows, width)]) for title, rows in sections.items()]
    return "\n\n".join([*parts, "\n".join(closing)]) + "\n"


def _rows(rows: Sequence[tuple[str, str]], width: int) -> Iterator[str]:
    indent = max(len(name) for name, _ in rows) + 4
    for name, meaning in rows:
        yield textwrap.fill(
            meaning,
            width,
            initial_indent=f"  {name}".ljust(indent),
            subsequent_indent=" " * indent,
            break_on_hyphens=False,
        )
