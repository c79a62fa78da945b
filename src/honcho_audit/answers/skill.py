"""`audit skill`: the instructions that let an agent run the audit."""

import hashlib
import re
from importlib.resources import files
from pathlib import Path

from .base import Answer

_DIGEST = re.compile(r'metadata:\n  digest: "\w+"\n')


class SkillAnswer(Answer):
    text: str
    written_to: Path | None


def _signed(text: str) -> str:
    """With its own digest, by which a later release tells it from one that was edited."""
    digest = hashlib.sha256(text.encode()).hexdigest()[:16]
    return text.replace("\n---\n", f'\nmetadata:\n  digest: "{digest}"\n---\n', 1)


def skill_text() -> str:
    return _signed(files("honcho_audit").joinpath("SKILL.md").read_text(encoding="utf-8"))


def is_as_we_wrote_it(text: str) -> bool:
    return bool(_DIGEST.search(text)) and _signed(_DIGEST.sub("", text, count=1)) == text
