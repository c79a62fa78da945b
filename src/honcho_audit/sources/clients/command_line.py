"""Which files a hook's command line executes, as opposed to those it merely names."""

import re
import shlex
from collections.abc import Iterator

from ...records import Record

_SEPARATORS = "();|&\n"
_LAUNCHER = re.compile(
    r"if|then|elif|else|do|while|until|[!{.]|source|env|exec|command|nohup|nice|time|g?timeout"
    r"|(?:ba|z|da)?sh|python[\d.]*|node|bunx?|deno|npx|tsx|ts-node|uvx?|poetry|pipenv|run"
)
_OPTIONS_WITH_A_VALUE = {
    *("--with", "--python", "--project", "--directory", "--env-file", "--require", "--import"),
    *("--signal", "--kill-after", "-k", "-o"),
}
_SECONDS_IN = {"": 1, "s": 1, "m": 60, "h": 3600}


class Executed(Record):
    word: str
    folders: tuple[str, ...]
    """The arguments of each `cd` before it."""
    timeout: float
    variables: dict[str, str]


def executed_files(
    command: str, timeout: float, folders: tuple[str, ...] = ()
) -> Iterator[Executed]:
    """Raises ValueError for an open quote."""
    variables: dict[str, str] = {}
    for words in _simple_commands(command):
        variables |= dict(w.split("=", 1) for w in words if re.fullmatch(r"\w+=[\w.-]+", w))
        limit, launcher, remaining = timeout, "", iter(words)
        for word in remaining:
            duration = re.fullmatch(r"(\d+(?:\.\d+)?)([smh]?)", word)
            if _LAUNCHER.fullmatch(name := word.rpartition("/")[2]):
                launcher = name
            elif duration:
                if launcher.endswith("timeout"):
                    limit = min(limit, float(duration[1]) * _SECONDS_IN[duration[2]] or limit)
            elif launcher.endswith("sh") and re.fullmatch(r"-[a-z]*c", word):
                yield from executed_files(next(remaining, ""), limit, folders)
                break
            elif word == "cd":
                folders += (next(remaining, "~"),)
                break
            elif word in ("-c", "-m") or (word == "-e" and not launcher.endswith("sh")):
                break  # What follows is code or a module.
            elif word in _OPTIONS_WITH_A_VALUE or (word == "-s" and launcher.endswith("timeout")):
                next(remaining, None)
            elif not re.match(r"-|\w+=", word):
                if not re.search(r"[*?]", word):
                    yield Executed(word, folders, limit, dict(variables))
                break


def _simple_commands(command: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(command.replace("\\\n", " "), posix=True, punctuation_chars=_SEPARATORS)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    words: list[str] = []
    for word in lexer:
        if word and not word.strip(_SEPARATORS):
            yield words
            words = []
        else:
            words.append(word)
    yield words
