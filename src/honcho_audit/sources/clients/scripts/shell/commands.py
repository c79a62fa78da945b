"""What a shell command does. Most print something unknown, and change nothing that matters."""

import re
from functools import partial
from itertools import pairwise
from pathlib import Path

from ..api.routes import is_route
from ..languages import SUFFIXES, language_run_by
from ..values import (
    HOLE,
    NOTHING,
    PERCENT,
    REST,
    Arguments,
    Atom,
    Container,
    Unknown,
    Value,
    atoms,
    changed,
    each,
    formatted,
    items,
    joined,
    just,
    list_of,
    may_be_unknown,
    number,
    serial,
    unknown,
)
from ..walk import Walk
from .curl import run_curl
from .files import content_of, forget_file, located, plain
from .jq import jq_output
from .programs import OPTIONS_WITH_A_VALUE, forget_variables, run_file, run_interpreter, source_file

_WRAPPER = re.compile(
    r"env|exec|command|builtin|nohup|nice|setsid|stdbuf|time|g?timeout|npx|bunx|uvx?|poetry|pipenv"
)
_WRAPPER_OPTIONS_WITH_A_VALUE = (("timeout", "-s"), ("nice", "-n"), ("env", "-u"))
_SECONDS_IN = {"": 1, "s": 1, "m": 60, "h": 3600}
_SILENT = re.compile(r":?|true|false|test|mkdir|rm|touch|chmod|sleep|wait|umask|logger")
_RUNS_NO_ARGUMENT = re.compile(
    r"log\w*|warn\w*|die|debug|info|error|fail|e?grep|sed|awk|cp|mv|ln|ls|stat|basename|type|hash"
)
_MAY_RECALL = re.compile(r"(?i)honcho|recall|memor|remember|\bmem\b")
_HTTP_CLIENTS = ("curl", "wget", "http", "https", "xh")


def run_command(walk: Walk, words: list[Value], variables: dict[str, Value]) -> Value:
    name, rest = plain(words[0]).rpartition("/")[2], words[1:]
    if rest and (name == "which" or (name, plain(rest[0])) == ("command", "-v")):
        return walk.branch(unknown(), partial(_found, walk, rest[-1]), lambda: just(False))
    if (printed := _printed_by(walk, name, rest)) is not None:
        walk.emit(printed)
    elif _SILENT.fullmatch(name) or _changes_the_shell(walk, name, rest):
        pass
    elif _WRAPPER.fullmatch(name):
        _run_wrapped(walk, name, rest, variables)
    elif language := language_run_by(name):
        run_interpreter(walk, language, rest, variables)
    elif "/" in plain(words[0]) or Path(name).suffix in SUFFIXES:
        run_file(walk, None, words, variables)
    elif name == HOLE and rest and Path(plain(rest[0])).suffix in SUFFIXES:
        run_file(walk, None, rest, variables)
    else:
        _run_unknown(walk, name, rest)
    return just(name != "false") if name in ("cd", "true", "false") else unknown()


def _found(walk: Walk, program: Value) -> Value:
    walk.emit(program)
    return just(True)


def _printed_by(walk: Walk, name: str, words: list[Value]) -> Value | None:
    """None unless it is a command whose output is followed."""
    first, last = (words[0], words[-1]) if words else (unknown(), unknown())
    match name:
        case "echo":
            said = [word for word in words if not re.fullmatch(r"-[neE]+", plain(word))]
            end = "" if plain(first) == "-n" or _is_table(first) else "\n"
            return joined([*[part for word in said for part in (just(" "), word)][1:], just(end)])
        case "printf" if plain(first) != "-v":
            return _printf(first, words[1:])
        case "cat":
            return joined(each(content_of(walk, word), _computed) for word in words or [just("-")])
        case "jq":
            return jq_output(words)
        case "curl" | "wget":
            run_curl(walk, words, is_wget=name == "wget")
            return unknown()
        case "mktemp":
            return just(f"/{HOLE}/{next(serial)}")
        case "dirname":
            return changed(last, lambda path: str(Path(path).parent))
        case "realpath" | "readlink":
            return last
        case "pwd":
            return walk.lookup("PWD")
        case "git" if plain(last) == "--show-toplevel":  # A hook starts in its project.
            return walk.lookup("PWD")
    return None


def _changes_the_shell(walk: Walk, name: str, words: list[Value]) -> bool:
    first, texts = words[0] if words else unknown(), list(map(plain, words))
    match name:
        case "exit" | "return":
            walk.leave(name, unknown())
        case "break" | "continue":
            walk.leave(name)
        case "printf" if words[2:]:
            walk.assign(texts[1], _printf(words[2], words[3:]))
        case "cd":
            folder = words[-1] if words else walk.lookup("HOME")
            walk.assign("PWD", each(folder, lambda atom: just(str(located(walk, just(atom))))))
        case "shift":
            kept, skipped = items(walk.lookup("@")), number(first) if words else 1
            is_plain = skipped and not (kept and may_be_unknown(kept[-1]))
            walk.assign("@", list_of(kept[int(skipped or 0) :]) if is_plain else unknown())
        case "set" if plain(first) == "--":
            walk.assign("@", list_of(words[1:]))
        case "set":
            walk.exported.update(REST for t in texts if re.fullmatch(r"-\w*a\w*|allexport", t))
        case "read" | "mapfile" | "readarray" | "getopts" | "let":
            is_whole = name == "read" and ("-d", "") in pairwise(texts)
            for text in texts:
                value = each(walk.stdin, _computed) if is_whole else unknown()
                walk.assign(re.split(r"\W", text)[0], value)
        case "source" | ".":
            source_file(walk, first)
        case "trap":
            walk.call_back(plain(first), lambda: _evaluate(walk, plain(first)))
        case "eval":
            _evaluate(walk, " ".join(texts))
        case _:
            return False
    return True


def _evaluate(walk: Walk, code: str) -> Value:
    if HOLE in code:
        forget_variables(walk)
        walk.gaps.append("It runs text that is computed.")
    walk.follow("shell", code)
    return NOTHING


def _run_wrapped(walk: Walk, name: str, words: list[Value], variables: dict[str, Value]) -> None:
    limit, remaining = walk.time_limit, iter(words)
    awaits_duration = name.endswith("timeout")
    for word in remaining:
        text = plain(word)
        if text in OPTIONS_WITH_A_VALUE or (name, text) in _WRAPPER_OPTIONS_WITH_A_VALUE:
            next(remaining, None)
        elif assigned := re.match(r"(\w+)=(.*)", text):
            variables = variables | {assigned[1]: just(assigned[2])}
        elif text.startswith("-") or text == "run":
            continue
        elif awaits_duration:
            awaits_duration = False
            if stated := re.fullmatch(r"(\d{1,9}(?:\.\d+)?)([smh]?)", text):
                seconds = float(stated[1]) * _SECONDS_IN[stated[2]]
                limit = min(filter(None, (limit, seconds)), default=None)
        else:
            with walk.using(time_limit=limit):
                run_command(walk, [word, *remaining], variables)
            return
    walk.emit(unknown())


def _run_unknown(walk: Walk, name: str, words: list[Value]) -> None:
    """Such as `xargs` or `ssh`, it may send a request or run one of its arguments."""
    for word in words:
        forget_file(walk, word)
    walk.emit(unknown())
    if _RUNS_NO_ARGUMENT.fullmatch(name):
        return
    texts = list(map(plain, words))
    if routes := list(filter(is_route, words)):
        for route in routes:
            walk.request(route, "", [unknown()], None)
    elif HOLE in name:
        walk.gaps.append("It runs a command that is computed.")
    elif _MAY_RECALL.search(name):
        walk.mentions_honcho = True
        walk.not_followed(name)
    elif any(text in _HTTP_CLIENTS for text in (name, *texts)):
        walk.not_followed(name)
    for text in texts:
        if Path(text).suffix in SUFFIXES or language_run_by(text):
            walk.not_followed(text)


def _is_table(value: Value) -> bool:
    """As when a Python program prints an object as JSON."""
    return any(isinstance(atom, Container) for atom in atoms(value))


def _computed(atom: Atom) -> Value:
    """Text that has been through a command is no longer just what came from outside."""
    return unknown() if isinstance(atom, Unknown) else just(atom)


def _printf(template: Value, values: list[Value]) -> Value:
    if plain(template) in ("%s", r"%s\n") and len(values) == 1 and _is_table(values[0]):
        return values[0]
    text = plain(template).replace(r"\n", "\n")
    if len(values) > len(PERCENT.findall(text)):
        return unknown()
    return formatted(text, PERCENT, Arguments(values, {}))
