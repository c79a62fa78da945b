"""The README's picture of `audit why`."""

import io
import re
import shlex
import sys
from xml.etree import ElementTree

import pytest
from rich.console import Console
from rich.text import Text

from tests.generated import ROOT, updating

COMMAND = ("why", "it forgot which cut-off we set", "--reader", "sam", "--demo")


def picture(screen):
    console = Console(file=io.StringIO(), record=True, width=80, color_system="standard")
    console.print(Text.from_ansi(f"$ audit {shlex.join(COMMAND)}\n{screen}"))
    # Rich would load a font from the network.
    svg = re.sub(r"(?s)@font-face \{.*?\}\s*", "", console.export_svg(title="", unique_id="why"))
    # Without this, some viewers drop the indents.
    return re.sub(r"(?m) +$", "", svg.replace("<svg ", '<svg xml:space="preserve" ', 1))


def words_in(svg):
    return " ".join(
        node.text or "" for node in ElementTree.fromstring(svg).findall(".//{*}text")
    ).split()


@pytest.mark.slow
def test_the_picture_shows_todays_screen(audit, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    svg, path = picture(audit(*COMMAND).out), ROOT / "docs/why.svg"
    if updating():
        path.write_text(svg, encoding="utf-8")
    # Only the words are compared, since the drawing varies with Rich's version.
    assert "BROKEN" in words_in(svg)
    assert words_in(svg) == words_in(path.read_text(encoding="utf-8"))
