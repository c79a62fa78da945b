"""Rewrites that leave a script with only what it does, in one spelling."""

import re

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
TARGET_KEY = re.compile(r"""["']target\\?["']\]?\s*[:=]|[{,]\s*target\s*:|\.target\s*=(?!=)""")

_FIELDS = r"target|reasoning_?[lL]evel|peer_?[tT]arget|peer_?[pP]erspective"
_PROGRAM = re.compile(
    r"""(\b(?:python[\d.]*|node|bun)(?: +-[^\n<]*)? *)<<-?\s*(['"]?)(\w+)\2([^\n]*)\n"""
    r"(.*?)\n\s*\3\b",
    re.DOTALL,
)
_SHELL_LOG = re.compile(
    r"(?:^|(?<=\|\|)|(?<=&&)|(?<=\{ ))\s*(?:(?:then|else|do)\s+)?"
    r"(?:echo|printf|logger|log(?:_\w+)?|warn|die|debug|info|error|fail)[ \t]"
    rf"""(?:{QUOTED}|>&\d|[^|&;'"])*+(?!\|(?!\||\s*(?:tee|logger)\b))""",
    re.DOTALL,
)
_CODE_LOG = re.compile(
    r"\b(?:print|log|(?:console|logging|logger|log)\.\w+|stderr\.write|\w*Error)"
    rf"""\((?:{QUOTED}|`[^`]*`|[^()'"`])*+\)""",
    re.DOTALL,
)


def without_comment_lines(text: str) -> str:
    """Also those inside quotes and heredocs, unless the line closes its quote."""

    def dropped(line: re.Match[str]) -> str:
        closes_single = line[0].count("'") % 2 and line[0].rstrip(" )").endswith("'")
        return line[0] if line[0].count('"') % 2 or closes_single else ""

    return re.sub(r"(?m)^[ \t]*(?:#|//).*$", dropped, text)


def split_programs(text: str) -> tuple[str, list[tuple[str, bool]]]:
    """The shell alone, then each heredoc program and whether the shell fills its variables."""
    programs = [(match[5], not match[2]) for match in _PROGRAM.finditer(text)]
    return _PROGRAM.sub(r"\1\4", text), programs


def without_logging(statement: str, language: str) -> str:
    """Text that is printed is no request, unless it makes a call or builds a body."""

    def shell(match: re.Match[str]) -> str:
        calls = re.search(r"(?:\$\(|`)[^)]*\b(?:curl|wget|https?|xh|python3?|node) ", match[0])
        return match[0] if calls or TARGET_KEY.search(match[0]) else " "

    def code(match: re.Match[str]) -> str:
        return match[0] if re.search(r"\{[^{}]*\(", match[0]) else "print()"

    if language == "shell":
        return _SHELL_LOG.sub(shell, statement).strip()
    return _CODE_LOG.sub(code, statement)


def without_shorthand(statement: str, language: str) -> str:
    """JavaScript's `{ target }` and jq's `{$target}` become `target: target`."""
    if language == "shell":
        named = ", ".join(f"${name}" for name in re.findall(rf"--arg ({_FIELDS}) ", statement))
        statement = statement.replace("$ARGS.named", f"{{{named}}}")
        field = rf"(?<=[{{,])(?<!\$\{{)\s*(\$?)({_FIELDS})\s*(?=[,}}])"
        return re.sub(field, lambda m: f"{m[2]}: {m[1] or '.'}{m[2]}", statement)
    brackets: list[str] = []

    def spelled_out(token: re.Match[str]) -> str:
        if token[0] in ("(", "[", "{"):
            brackets.append(token[0])
        elif token[0] in (")", "]", "}"):
            del brackets[-1:]
        elif token[1] and brackets[-1:] == ["{"]:
            return f"{token[1]}: {token[1]}"
        return token[0]

    tokens = rf"{QUOTED}|`[^`]*`|[][(){{}}]|(?<=[{{,])\s*({_FIELDS})\s*(?=[,}}])"
    return re.sub(tokens, spelled_out, statement)
