"""Follows a script to its end, then its callbacks, then the functions that nothing called."""

from dataclasses import replace
from functools import partial

from .api.calls import Call
from .languages import language_of
from .machine import LimitError
from .values import REST, Arguments, Function, list_of, unknown
from .walk import MENTION, Start, Walk


def walk_through(start: Start, text: str, starts: list[Start] | None = None) -> Walk:
    """With `starts`, the files that it executes are collected there and not followed."""
    walk = Walk(path=start.path, starts=starts, following=(start.path,))
    walk.mentions_honcho = bool(MENTION.search(start.path.name))
    arguments = unknown() if start.arguments is None else list_of(start.arguments)
    try:
        language = language_of(start.path, text, start.language)
        walk.launch(language, text, arguments, start.variables or {})
        _follow_callbacks(walk)
        _follow_uncalled(walk)
    except LimitError as error:
        walk.gaps.insert(0, f"It was not followed past the limit of {error}.")
    except RecursionError:
        walk.gaps.insert(0, "It is too deeply nested to follow to its end.")
    return walk


def _follow_callbacks(walk: Walk) -> None:
    callbacks, walk.callbacks = walk.callbacks, {}
    for follow in callbacks.values():
        follow()


def _follow_uncalled(walk: Walk) -> None:
    """In a plugin they are the entry points. Beside calls that do run, they may be dead code."""
    found: dict[Function, list[Call]] = {}
    reached, tried = set(walk.called), set[object]()

    def follow(function: Function) -> None:
        walk.called = set()
        with walk.process(calls=found.setdefault(function, []), scope=function.home):
            walk.maybe(partial(function.run, Arguments([], {REST: unknown()})))
            _follow_callbacks(walk)
        reached.update(walk.called - {function.place})

    while waiting := [f for f in _may_run(walk) if f.place not in reached and f.place not in tried]:
        for function in (f for f in waiting if f.place not in reached):
            tried.add(function.place)
            follow(function)
    # They may run in any order, so each must see what the others changed.
    for function in [function for function in found if function.place not in reached]:
        follow(function)

    is_plugin = not any(call.kind in ("read", "store") for call in walk.calls)
    for function, calls in found.items():
        if function.place not in reached:
            caller = "outside" if is_plugin and not function.in_library else "unknown"
            walk.calls += [replace(call, caller=caller) for call in calls]


def _may_run(walk: Walk) -> list[Function]:
    return [
        function
        for function in walk.defined.values()
        if not function.in_library or walk.unresolved & {function.place, *function.names}
    ]
