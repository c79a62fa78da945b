"""Values that their place in a command, a header or a table marks as secret."""

import re
from collections.abc import Iterator
from functools import cache

from . import credential_words as words
from .credential_values import Look, is_placeholder, look
from .folding import Span

_ARGUMENT = r"""(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|((?!-)[^\s"'`]{3,}))"""
_OPTIONS = r"(?:(?:\\\n|[^\n|;&]){0,160}?\s)??"
_COMMANDS = (
    rf"(?a:\b)(?:mysql\w{{0,6}}|mariadb(?:-dump)?|7za?|unrar) {_OPTIONS}-p{_ARGUMENT}",
    rf"(?a:\b)sshpass -p ?{_ARGUMENT}",
    rf"(?a:\b)(?:mongo\w{{0,7}}|(?:docker|podman|az|oc|registry) login) {_OPTIONS}-p {_ARGUMENT}",
    rf"(?a:\b)(?:redis|valkey)-cli {_OPTIONS}-a {_ARGUMENT}",
    rf"(?a:\b)(?:sqlcmd|bcp|zip|unzip|ipmitool|mosquitto_[ps]ub) {_OPTIONS}-P ?{_ARGUMENT}",
    rf"(?a:\b)ldap[a-z]{{3,6}} {_OPTIONS}-w {_ARGUMENT}",
    rf"(?a:\b)smbclient {_OPTIONS}-U ?[^\s%]{{1,60}}%{_ARGUMENT}",
    rf"(?a:\b)htpasswd -[a-zA-Z]{{0,3}}b[a-zA-Z]{{0,3}} \S{{1,200}} \S{{1,60}} {_ARGUMENT}",
    r"""(?a:\b)echo ["']?(?:\w{1,32}:)?([^\s"']{3,200})["']? ?\| ?"""
    r"(?:(?:sudo )?chpasswd|sudo -S|[^\n|]{0,100}--password-stdin)",
    r"""(?a:\b)(?i:identified (?:with \w{1,40} )?by) (?:'([^'\n]{1,200})'|"([^"\n]{1,200})"|"""
    r"([\w#$]{1,200});)",
    r"""(?a:\b)(?:auth ?= ?|\w{0,12}Auth|login)\(["'][^"'\n]{1,100}["'], ?"""
    r"""["']([^"'\n]{3,200})["']\)""",
    r"(?a:\b)(?i:authorization: (?:token|apikey|api-key|bot|key)) ([\w.~+/=-]{16,})",
    r"[?&](?i:sig|signature|x-amz-signature)=([\w%+/=-]{20,})",
    r"[?&](?i:app_?id|app_?key|client_?key)=([0-9a-fA-F]{32,})",
    r"(?a:\b)(?i:authorization: basic) ([A-Za-z0-9+/]{11,}={0,2})",
    r"(?a:\b)(?i:cookie: [^\n]{0,300}?(?:sess|sid|auth|token)\w{0,20})=([\w%.+/-]{16,})",
    # Go's and Oracle's connection strings, and a line of .pgpass.
    r"(?<![\w:])\w{1,40}:([^\s@]{4,200})@(?:tcp|unix)\(",
    r"jdbc:oracle:\w{3,4}:\w{1,40}/([^\s@]{4,200})@",
    r"(?m:^)[\w.*/-]{1,100}:(?:\d{4,5}|\*):[\w*-]{1,63}:[\w*-]{1,63}:(\S{4,200})(?m:$)",
    r"(?i:(?:\buser(?:name)?:? \S{1,60}|,) pass) ((?=\S{0,200}\d)\S{6,200})",
    r"(?i:(?:seed|recovery) phrase|mnemonic)(?: is|:)? ?[:=]? ?[\"'`\n]?"
    r"((?![^.\n]{0,120}\b(?:the|and|in|on|of|to|my|is)\b)[a-z]{3,8}(?: [a-z]{3,8}){11,23})",
    r"(?i:recovery (?:key|codes?))(?: is|:)? ?[:=]? ?((?=[\w-]{0,12}\d)\w{4,6}(?:-\w{4,6}){1,8})",
)
_ANY_COMMAND = re.compile(
    r" -[pPawU]|htpasswd|echo |[Aa]uth|login\(|dentified|DENTIFIED|[Ss]ig|[?&][ac]|ookie|@tcp|@unix"
    r"|jdbc:|:[\d*]{1,5}:| pass |hrase|nemonic|ecovery"
)
_SEPARATORS = "|\t,;"

# Compiled on first use: most runs print no such word, and start-up should stay short.
_compiled = cache(re.compile)


def in_commands(text: str) -> Iterator[Span]:
    if _ANY_COMMAND.search(text):
        for pattern in _COMMANDS:
            for match in _compiled(pattern).finditer(text):
                group = match.lastindex or 0
                if not is_placeholder(match[group]):
                    yield match.span(group)


def in_columns(text: str) -> Iterator[Span]:
    """The cells below a heading that is a word for password, in a Markdown table or in CSV."""
    separator, column, width = "", 0, 0
    for line in re.finditer(r"[^\r\n]+", text):
        if separator and len(cells := line[0].split(separator)) == width:
            value = cells[column].strip(" \"'`")
            if look(value) >= Look.MIXED and " " not in value:
                start = line.start() + sum(len(cell) + 1 for cell in cells[:column])
                start += cells[column].index(value)
                yield start, start + len(value)
        else:
            separator, column, width = _heading(line[0].lower())


def _heading(line: str) -> tuple[str, int, int]:
    """Its separator, the place of the password's column, and the number of columns."""
    for separator in _SEPARATORS:
        cells = [cell.strip(" \"'`*") for cell in line.split(separator)]
        for column, cell in enumerate(cells if len(cells) > 1 else ()):
            if _compiled(words.PASSWORD).fullmatch(cell):
                return separator, column, len(cells)
    return "", 0, 0
