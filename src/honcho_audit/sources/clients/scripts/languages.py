"""Which language a script is in, and what follows it."""

import re
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

SUFFIXES = {
    **dict.fromkeys((".sh", ".bash", ".zsh"), "shell"),
    **dict.fromkeys((".js", ".mjs", ".cjs"), "javascript"),
    **dict.fromkeys((".ts", ".mts", ".cts"), "typescript"),
    ".py": "python",
}
_INTERPRETERS = {
    r"(ba|z|da|k)?sh": "shell",
    r"python[\d.]*|uv": "python",
    r"node": "javascript",
    r"bun|deno|tsx|ts-node": "typescript",
}
_FRONT_ENDS = {
    "shell": ".shell.statements",
    "python": ".code.python",
    "javascript": ".code.javascript",
    "typescript": ".code.javascript",
}


def language_run_by(program: str) -> str | None:
    return next((name for by, name in _INTERPRETERS.items() if re.fullmatch(by, program)), None)


def language_of(path: Path, text: str, run_as: str | None = None) -> str | None:
    """None for a program in a language that is not read."""
    if path.suffix in SUFFIXES:
        return SUFFIXES[path.suffix]
    if not text.startswith("#!"):
        return run_as or "shell"
    words = re.split(r"[\s/]+", text.partition("\n")[0])
    return next(filter(None, map(language_run_by, words)), run_as)


def front_end(language: str) -> Callable[..., None]:
    """Its `follow(walk, source)`. Imported only now, since tree-sitter would slow every start."""
    follow: Callable[..., None] = import_module(_FRONT_ENDS[language], __package__).follow
    return follow
