"""The few functions of Python's and JavaScript's own libraries that bear on a request."""

import re
from functools import partial

from ..values import (
    EMPTY,
    REST,
    Arguments,
    Container,
    Function,
    Value,
    as_text,
    atoms,
    changed,
    has,
    items,
    joined,
    just,
    list_of,
    only,
    text_of,
    unknown,
)
from ..walk import Walk
from .methods import get, view_of

_KEEPS_ITS_ARGUMENT = re.compile(
    r"(urllib\.parse\.|requests\.utils\.)quote(_plus)?|encodeURI(Component)?|int|float|Number"
    r"|parse(Int|Float)|Promise\.(all|resolve)|Object\.freeze|Buffer\.from|list|tuple|sorted|bytes"
    r"|asyncio\.(run|wait_for|create_task)|httpx\.Timeout|Array\.from"
)
_WRITES_JSON = re.compile(r"(\w*json\w*\.)?dumps?|(JSON\.)?stringify")
_RUNS_A_COMMAND = re.compile(
    r"subprocess\.(run|call|check_\w+|Popen|getoutput)|os\.(system|popen)"
    r"|(child_process|Bun)\.(exec|spawn)\w*"
)


def built_in(walk: Walk, path: str, arguments: Arguments) -> Value | None:
    """None if it is not one of them."""
    first, second = arguments.at(0), arguments.at(1, "default")
    match path:
        case _ if _KEEPS_ITS_ARGUMENT.fullmatch(path):
            return first if arguments.positional else None
        case "str" | "String":
            return as_text(first)
        case _ if _WRITES_JSON.fullmatch(path):  # An object stands for its own JSON.
            return changed(first, lambda text: f'"{text}"')
        case "os.getenv":
            return get(walk, just(walk.environment), arguments)
        case "dotenv.load_dotenv" | "dotenv.config" | "process.loadEnvFile":
            walk.put(walk.environment, REST, unknown())
        case "sys.exit" | "exit" | "process.exit" | "os._exit":
            walk.leave("exit")
        case "print" | "console.log" | "sys.stdout.write" | "process.stdout.write":
            walk.emit(EMPTY if "file" in arguments.named else first)
        case "asyncio.gather":
            return list_of(arguments.positional)
        case "dict" | "urllib.parse.urlencode" | "URLSearchParams":
            table = just(Container(kind="object" if path == "dict" else "query"))
            walk.update(table, first)
            walk.update(table, just(Container(arguments.named if path == "dict" else {})))
            return table
        case "setattr":
            walk.set_member(first, second, arguments.at(2))
        case "Object.assign":
            for source in arguments.positional[1:]:
                walk.update(first, source)
            return first
        case "Object.entries" | "Object.values" | "Object.keys":
            return view_of(first, path.removeprefix("Object."))
        case "urllib.parse.urljoin":
            return joined([first, second])
        case "URL":
            href = joined([second, first]) if arguments.positional[1:] else first
            return just(
                Container({"href": href, "searchParams": just(Container(kind="query"))}, "url")
            )
        case "AbortSignal.timeout":
            return just(Container({"timeout": first}))
        case "aiohttp.ClientTimeout":
            return arguments.at(0, "total")
        case "AbortController":
            return just(Container({"signal": just(Container())}, "controller"))
        case "setTimeout" if isinstance(callback := only(first), Function):
            with walk.using(delay=second):
                run = partial(callback.run, Arguments(arguments.positional[2:], {}))
                walk.call_back(callback.place, run)
        case _ if _RUNS_A_COMMAND.fullmatch(path):
            _run_command(walk, first, second, arguments)
        case _:
            return None
    return unknown()


def _run_command(walk: Walk, command: Value, more: Value, arguments: Arguments) -> None:
    """As a list of words, as a program and such a list, or as a line for the shell."""
    variables = walk.environment.fields
    with walk.using(stdin=arguments.named.get("input") or unknown(), stdout=None):
        if has(command + more, "list"):
            words = items(command) if has(command, "list") else [command, *items(more)]
            walk.launch("shell", '"$@"', list_of(words), variables)
        else:
            for line in atoms(command):
                walk.launch("shell", text_of(line), unknown(), variables)
