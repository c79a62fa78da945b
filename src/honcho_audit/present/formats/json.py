"""The JSON document: the answer's own fields, and the headline."""

from ...records import plain
from ...text import safe_json_document
from ..report import Report

FORMAT_VERSION = 1


def render(report: Report) -> str:
    document = {
        "format_version": FORMAT_VERSION,
        "command": report.command,
        "headline": report.headline,
    }
    script = {"script": report.screen.script} if report.screen.script else {}
    return safe_json_document(document | plain(report.answer) | script)
