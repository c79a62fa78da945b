"""The statements of a shell, Python or JavaScript hook, with its variables filled in.

This is a reading aid, not an interpreter: it follows plain assignments, `for` loops over literal
lists and functions called with literal arguments. Whatever else it meets stays as written.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...records import Record
from .script_cleanup import (
    QUOTED,
    split_programs,
    without_comment_lines,
    without_logging,
    without_shorthand,
)

_LONGEST_STATEMENT = 20_000
_MOST_BINDINGS = 32
_PASSES = 6

_TOKENS = {
    "shell": r"""(?P<skip>(?<!\S)#[^\n]*|\\\n)|<<-?\s*['"]?(?P<end>\w+)['"]?.*?\n\s*(?P=end)\b"""
    r"""|'[^']*'|"(?:[^"\\]|\\.)*"|\\.|.""",
    "code": r"""(?P<skip>(?<!\S)(?:#|//)[^\n]*|/\*.*?\*/|\\\n"""
    r"""|^[ \t]*(?:\"\"\".*?\"\"\"|'''.*?'''))"""
    rf"""|`[^`]*`|{QUOTED}|.""",
}
_ASSIGNMENT = re.compile(
    r"(?:(?:export|local|readonly|declare(?: -\w+)?|const|let|var)\s+)?"
    r"([A-Za-z_]\w*)(?:\s*:\s*\w+)?\s*=(?!=)\s*(.*)",
    re.DOTALL,
)
_ENVIRONMENT_DEFAULT = re.compile(
    r"os\.(?:environ\.get|getenv)\([^,()]+,\s*([^()]+)\)"
    r"|(?:os\.(?:environ\.get|getenv)\([^,()]+\)\s*or|process\.env\.\w+\s*(?:\|\||\?\?))\s*(\S+)"
)
_FUNCTION = re.compile(
    r"(?:async\s+)?(?:def|function)\s+(\w+)\s*(?:\(([^)]*)\))?|(\w+)\s*\(\)\s*(?=\{|$)"
)
_LOOP = re.compile(r"for\s*\(?(?:const |let )?(\w+)\s+(?:in|of)\s+(.*)", re.DOTALL)
_SHELL_REFERENCE = re.compile(r"\$\{(\w+)(?:\[[@*]\])?(?::?([-=?])([^{}]*))?\}|\$(\w+)")
_CODE_REFERENCE = re.compile(r"""\$?\{(\w+)\}|["']\s*\+\s*(\w+)(?:\s*\+\s*["'])?""")
_BARE_REFERENCE = re.compile(r"(?:^|(?<=[(,:=\s]))([A-Za-z_]\w*)(?=\s*(?:[,)}+]|\.encode|$))")
_PEER_OBJECT = re.compile(r"(?<![\w.])(\w+)(?=\.(?:aio\.)?\w+\()")

Bindings = dict[str, str]


def statements(text: str, language: str) -> list[str]:
    """Without comments, and with the lines of an open bracket or quote joined."""
    found, current, open_brackets = [], "", []
    for match in re.finditer(_TOKENS[language], text, re.DOTALL | re.MULTILINE):
        token = " " if match["skip"] else match[0]
        opens_data = token == "{" and language == "code" and current.rstrip()[-1:] in "=(,:["
        if token in ("(", "[") or opens_data:
            open_brackets.append({"(": ")", "[": "]", "{": "}"}[token])
        elif open_brackets[-1:] == [token]:
            open_brackets.pop()
        ends = token in ("\n", ";") and not open_brackets and not current.rstrip().endswith("|")
        if ends or len(current) > _LONGEST_STATEMENT:
            found.append(current.strip())
            current, open_brackets = "", []
        else:
            current += token
    return [statement for statement in (*found, current.strip()) if statement]


def _unquoted(value: str) -> str:
    match = re.fullmatch(r"""f?(["'`])(.*)\1""", value.strip(), re.DOTALL)
    return match[2] if match else value.strip()


def _value(source: str, language: str) -> str:
    """In code, a name that could not be filled in is marked unknown, as it is in shell."""
    is_name = re.fullmatch(r"(?!(?:None|null|undefined)$)[A-Za-z_][\w.]*", source.strip())
    return f"${source.strip()}" if is_name and language == "code" else _unquoted(source)


class Statement(Record):
    text: str
    language: str
    plain: bool
    """It only sets a plain value."""


@dataclass
class Script:
    text: str
    language: str
    variables: Bindings = field(default_factory=dict)

    def expanded(self) -> Iterator[Statement]:
        """Each statement, once per loop value or call."""
        text = _ENVIRONMENT_DEFAULT.sub(lambda match: match[1] or match[2], self.text)
        if self.language == "code":
            yield from self._expanded(text)
            return
        text, programs = split_programs(without_comment_lines(text))
        yield from self._expanded(text)
        for program, filled in programs:
            code = self._fill(program, self.variables) if filled else program
            yield from Script(code, "code").expanded()

    def _expanded(self, text: str) -> Iterator[Statement]:
        all_statements = [
            without_shorthand(s, self.language) for s in statements(text, self.language)
        ]
        # A function may use a variable that is set below it.
        for statement in reversed(all_statements):
            self._assign(statement)
        scopes: list[Bindings] = [{}]
        for statement in all_statements:
            statement = re.sub(r"^(?:do|then|else)\s+", "", statement)
            if function := _FUNCTION.match(statement):
                scopes = self._calls(function, all_statements) or [{}]
                statement = statement[function.end() :].lstrip(" {:")
            elif loop := _LOOP.match(statement):
                values = self._loop_values(loop[2])
                scopes = [{loop[1]: value} for value in values] or scopes
            plain = self._assign(statement)
            statement = without_logging(statement, self.language)
            for scope in scopes[:_MOST_BINDINGS]:
                yield Statement(self._fill(statement, self.variables | scope), self.language, plain)

    def _assign(self, statement: str) -> bool:
        for name, value in re.findall(rf"--arg(?:json)?\s+(\w+)\s+({QUOTED}|\S+)", statement):
            if _unquoted(value) not in (f"${name}", f"${{{name}}}"):
                self.variables[name] = _unquoted(value)
        if default := re.fullmatch(r':\s+"?\$\{(\w+):?=([^{}]*)\}"?', statement):
            self.variables[default[1]] = _unquoted(default[2])
        if not (assignment := _ASSIGNMENT.fullmatch(statement)):
            return False
        pairs = [(assignment[1], assignment[2])]
        several = rf"(?:\w+=(?:{QUOTED}|[^\s()'\"]*)\s*)+"
        if self.language == "shell" and re.fullmatch(
            several, rest := statement[assignment.start(1) :]
        ):
            pairs = re.findall(rf"(\w+)=({QUOTED}|\S*)", rest)
        for name, value in pairs:
            own_default = rf"\$\{{{name}:?[-=]([^{{}}]*)\}}"
            if self.language == "code" and value in self.variables:
                self.variables[name] = self.variables[value]
            else:
                self.variables[name] = _value(re.sub(own_default, r"\1", value), self.language)
        return not re.search(r"\(|\bcurl\b|\bwget\b", assignment[2])

    def _loop_values(self, source: str) -> list[str]:
        filled = self._fill(source.strip(" :{)"), self.variables)
        if self.language == "code":
            return [_unquoted(value) for value in re.findall(QUOTED, filled)]
        return re.findall(r"[$\w.-]+", filled)

    def _calls(self, function: re.Match[str], all_statements: list[str]) -> list[Bindings]:
        name, calls = function[1] or function[3], []
        parameters = [re.split(r"\W", p.strip())[0] for p in (function[2] or "").split(",")]
        shell = self.language == "shell"
        word = rf"{QUOTED}|[^\s|;&<>()'\"]+" if shell else rf"(?:{QUOTED}|[^,()'\"])+"
        call = rf"(?<![\w$./-]){name}((?:[ \t]+(?:{word}))+)" if shell else rf"\b{name}\(([^()]*)\)"
        loops: list[Bindings] = [{}]
        for statement in all_statements:
            if loop := _LOOP.match(statement):
                loops = [{loop[1]: value} for value in self._loop_values(loop[2])] or [{}]
            if _FUNCTION.match(statement):
                continue
            for arguments in re.findall(call, statement):
                for scope in loops:
                    words = re.findall(
                        word,
                        self._fill(arguments, self.variables | scope) if not shell else arguments,
                    )
                    values = [
                        self._fill(w, self.variables | scope) if shell else w.strip() for w in words
                    ]
                    calls.append(_bound(values, parameters, shell))
        return calls

    def _fill(self, text: str, values: Bindings) -> str:
        def shell(match: re.Match[str]) -> str:
            value = values.get(match[1] or match[4])
            if not value and match[2] in ("-", "="):
                return _unquoted(match[3])
            return match[0] if value is None else value

        def inside_text(match: re.Match[str]) -> str:
            return values.get(match[1] or match[2], match[0])

        def as_value(match: re.Match[str]) -> str:
            value = values.get(match[1])
            if value is None:
                return match[0]
            return (
                value
                if re.search(r"^[\d\[({]|^(?:None|null|undefined)$|\(", value)
                else f'"{value}"'
            )

        def as_peer(match: re.Match[str]) -> str:
            value = values.get(match[1], "")
            return value if re.search(r"\.peer\([^()]*\)$", value) else match[0]

        for _ in range(_PASSES):
            if self.language == "shell":
                text = _SHELL_REFERENCE.sub(shell, text)
            else:
                text = _PEER_OBJECT.sub(as_peer, text)
                text = _BARE_REFERENCE.sub(as_value, _CODE_REFERENCE.sub(inside_text, text))
            text = text[:_LONGEST_STATEMENT]
        return text


def _bound(values: list[str], parameters: list[str], shell: bool) -> Bindings:
    if shell:
        # A missing argument is empty, not unknown.
        return {str(n): _unquoted(values[n - 1]) if values[n - 1 :] else "" for n in range(1, 6)}
    bindings = dict.fromkeys(parameters, "None")
    for parameter, value in zip(parameters, values, strict=False):
        keyword = re.match(r"(\w+)\s*=(.*)", value, re.DOTALL)
        bindings[keyword[1] if keyword else parameter] = _value(
            keyword[2] if keyword else value, "code"
        )
    return bindings
