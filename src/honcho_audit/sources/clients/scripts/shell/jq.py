"""What jq prints, as far as a request needs: the program's text with its arguments put in."""

import re
from urllib.parse import quote

from ..api.bodies import JSON_TOKEN
from ..values import (
    HOLE,
    QUERY_KEYS,
    Atom,
    Value,
    changed,
    each,
    joined,
    just,
    only,
    text_of,
    unknown,
)

_ESCAPED_FOR_A_URL = re.compile(r"\s*\$(\w+)\s*\|\s*@uri\s*")
_SKIPPED_WITH_VALUES = {"--indent": 1, "--slurpfile": 2, "--rawfile": 2}
_FIELDS = (*QUERY_KEYS, "reasoning_level", "peer_id")


def jq_output(words: list[Value]) -> Value:
    variables: dict[str, Value] = {}
    program, remaining = None, iter(words)
    for word in remaining:
        option = text_of(only(word))
        if option in ("--arg", "--argjson"):
            name, value = text_of(only(next(remaining, ()))), next(remaining, unknown())
            variables[name] = each(value, _quoted) if option == "--arg" else value
        elif option.startswith("-"):
            for _ in range(_SKIPPED_WITH_VALUES.get(option, 0)):
                next(remaining, None)
        elif program is None:
            program = word
    return each(program or unknown(), lambda atom: _filled(text_of(atom), variables))


def _quoted(atom: Atom) -> Value:
    return just('"' + re.sub(r'["\\]', HOLE, text_of(atom)) + '"')


def _filled(program: str, variables: dict[str, Value]) -> Value:
    if escaped := _ESCAPED_FOR_A_URL.fullmatch(program):
        value = variables.get(escaped[1], unknown())
        return changed(value, lambda text: HOLE.join(map(quote, text[1:-1].split(HOLE))))
    program = program.replace("$ARGS.named", "{" + ",".join(f"${name}" for name in variables) + "}")
    tokens = ["", *JSON_TOKEN.findall(re.sub(r"(?m)^\s*#.*", "", program)), "", ""]
    if "{" not in tokens:
        return unknown()
    parts, depth = [], 0
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        depth += (token == "{") - (token == "}")
        if depth and before in "{," and after in ",}" and re.fullmatch(r"\$?\w+", token):
            parts += [just(f'"{token.lstrip("$")}":'), variables.get(token[1:], just(HOLE))]
        elif depth and token.startswith("$"):
            parts.append(joined([just(" "), variables.get(token[1:], just(HOLE))]))
        elif depth or token == "}":
            parts.append(just(" " + re.sub(r"\\\(.*", HOLE + '"', token)))
    return joined([*parts, just("" if _only_builds(tokens) else f" {HOLE}")])


def _only_builds(tokens: list[str]) -> bool:
    """Whether all that lies outside its objects joins them, or leaves out an empty field."""
    outside, depth = "", 0
    for token in tokens:
        outside += "" if depth else token
        depth += (token == "{") - (token == "}")
    for key, colon, value in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if key.strip('"') in _FIELDS and colon == ":":
            test = re.escape(value)
            outside = re.sub(rf'if\(?{test}(?:[!=]=""|\|length\)?(?:>|==)0)\)?then', "", outside)
    return bool(re.fullmatch(r"(?:[{+()]|\|\.\+|else\.?|end)*", outside))
