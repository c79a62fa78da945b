"""Commands that bring in more code: interpreters, other scripts and `source`."""

import re

from ..languages import SUFFIXES, language_of
from ..values import REST, Atom, Value, atoms, either, just, list_of, text_of, unknown
from ..walk import Start, Walk
from .files import located, plain

OPTIONS_WITH_A_VALUE = {
    "--with", "--python", "--project", "--directory", "--env-file", "--require", "--import",
    "--signal", "--kill-after", "-k", "-o", "-W", "-X",
}  # fmt: skip
_INLINE_OPTIONS = {"shell": r"-[a-z]*c", "python": "-c"}
_ONLY_SETTINGS = re.compile(r"(?i)env|conf|secret|credential|profile|activate|rc$")
_SYSTEM_PROGRAM = re.compile(r"/(usr|s?bin|opt/homebrew)/")


def run_interpreter(
    walk: Walk, language: str, words: list[Value], variables: dict[str, Value]
) -> None:
    program, remaining = walk.stdin, iter(words)
    for word in remaining:
        text = plain(word)
        if re.fullmatch(_INLINE_OPTIONS.get(language, r"-e|-p|--eval|eval"), text):
            program = next(remaining, unknown())
            if language == "shell":
                next(remaining, None)  # This is $0.
            break
        if (text, language) == ("-m", "python"):
            if (module := plain(next(remaining, ()))) != "json.tool":
                walk.not_followed(module)
            walk.emit(unknown())
            return
        if text == "-" or (text, language) == ("-s", "shell"):
            break
        if text in OPTIONS_WITH_A_VALUE or re.fullmatch(r"-[a-z]+o", text):
            next(remaining, None)
        elif not text.startswith("-") and text != "run":
            run_file(walk, language, [word, *remaining], variables)
            return
    arguments = list_of(remaining)
    for code in atoms(program):
        with walk.using(stdin=unknown()):
            walk.launch(language, text_of(code), arguments, _passed_on(walk, variables))


def run_file(
    walk: Walk, language: str | None, words: list[Value], variables: dict[str, Value]
) -> None:
    def run(name: Atom) -> Value:
        path, passed = located(walk, just(name)), _passed_on(walk, variables)
        if walk.starts is not None:
            walk.starts.append(Start(path, language, words[1:], passed, walk.time_limit))
        elif (text := walk.read(path)) is not None:
            with walk.using(path=path, following=(*walk.following, path)):
                walk.launch(language_of(path, text, language), text, list_of(words[1:]), passed)
            return unknown()
        elif language or path.suffix in SUFFIXES or not _SYSTEM_PROGRAM.match(str(path)):
            walk.not_followed(path.name)
        walk.emit(unknown())
        return unknown()

    walk.for_each(words[0], run)


def source_file(walk: Walk, word: Value) -> None:
    def source(name: Atom) -> Value:
        path = located(walk, just(name))
        if (text := walk.read(path)) is not None:
            scope, before = walk.scope, walk.lookup("BASH_SOURCE")
            scope.fields["BASH_SOURCE"] = list_of([just(str(path.absolute()))])
            with walk.process(path=path, following=(*walk.following, path)):
                walk.follow("shell", text, is_library=True)
            scope.fields["BASH_SOURCE"] = before
        else:
            forget_variables(walk)
            if path.suffix in SUFFIXES or not _ONLY_SETTINGS.search(path.name):
                walk.not_followed(path.name)
        return unknown()

    walk.for_each(word, source)


def forget_variables(walk: Walk) -> None:
    """After code that was not read, any of them may have another value."""
    scope = walk.holder("0")
    walk.put(walk.environment, REST, unknown())
    for name, value in list(scope.fields.items()):
        if name.isidentifier() and not re.fullmatch(r"HOME|PWD|\w*(DIR|ROOT)", name):
            walk.put(scope, name, either(value, unknown()))


def _passed_on(walk: Walk, variables: dict[str, Value]) -> dict[str, Value]:
    """The environment of a new process."""
    names = {"PWD", *walk.exported}
    if REST in names:  # After `set -a`.
        names |= set(walk.holder("0").fields)
    known = {n: walk.lookup(n) for n in names if n.isidentifier() and n in walk.holder(n).fields}
    return walk.environment.fields | known | variables
