"""Requests made from Python and JavaScript, with whichever library."""

import re

from ..api.routes import is_route
from ..values import (
    NOTHING,
    Arguments,
    Atom,
    Container,
    Value,
    each,
    entries,
    has,
    joined,
    just,
    number,
    only,
    present,
    text_of,
    unknown,
)
from ..walk import Walk

_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
_SENDERS = ("fetch", "urlopen", "Request", "axios", "got", "ky", "ofetch")
_LIBRARY = re.compile(r"(requests|httpx|aiohttp|axios|got|ky|urllib3|https?)\b")


def http_call(
    walk: Walk, owner: Atom, path: str, arguments: Arguments, per_second: int
) -> Value | None:
    """None unless it sends a request, or makes something that will."""
    name = path.rpartition(".")[2]
    client = owner.fields if isinstance(owner, Container) and owner.kind == "http" else {}
    options = dict(arguments.named)
    for value in arguments.positional:
        if has(value, "object"):
            options = entries(value, "object") | options
    timeout = _timeout(walk, options, per_second) or number(client.get("seconds", NOTHING))
    in_library = bool(client or _LIBRARY.match(path))
    if in_library and name in ("Client", "AsyncClient", "ClientSession", "Session", "create"):
        base = options.get("base_url") or options.get("baseURL") or just("")
        return just(Container({"base": base, "seconds": just(timeout)}, "http"))

    given = list(arguments.positional)
    method = text_of(only(options.get("method", just(name)))).upper()
    if given and text_of(only(given[0])) in _METHODS:
        method = text_of(only(given.pop(0)))
    elif given[1:] and name in ("request", "stream"):
        is_address = is_route(given[0]) or not is_route(given[1])
        given = given if is_address else given[1:]
    url = options.get("url") or options.get("path") or (given.pop(0) if given else ())
    # urllib takes the timeout only when the prepared request is sent.
    if isinstance(prepared := only(url), Container) and prepared.kind == "request":
        for call in walk.calls[int(number(prepared.fields["from"]) or 0) :]:
            call.timeout = call.timeout or timeout
        return unknown()
    url = joined([client.get("base", just("")), url]) if url else ()
    is_verb = name.upper() in _METHODS or name in ("request", "stream")
    if not url or not (name in _SENDERS or (is_verb and in_library) or is_route(url)):
        return None
    sent = [*given, just(Container(arguments.named))]
    # Node's own client gets its body later, and a function from elsewhere may add to it.
    if path in ("http.request", "https.request") or not (is_verb or name in _SENDERS):
        sent.append(unknown())
    first = len(walk.calls)
    walk.request(url, method, sent, timeout)
    return (
        just(Container({"from": just(float(first))}, "request")) if name == "Request" else unknown()
    )


def _timeout(walk: Walk, options: dict[str, Value], per_second: int) -> float | None:
    def waiting(atom: Atom) -> Value:
        """Of a (connect, read) pair, the second limits the wait for an answer."""
        return atom.fields.get("1", NOTHING) if isinstance(atom, Container) else just(atom)

    signal = present(options.get("signal", ()))
    stated = walk.member(signal, just("timeout")) if signal else options.get("timeout", NOTHING)
    found = number(each(stated, waiting))
    return found and found / per_second
