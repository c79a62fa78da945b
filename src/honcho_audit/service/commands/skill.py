from dataclasses import replace
from pathlib import Path

from ...answers.skill import SkillAnswer, is_as_we_wrote_it, skill_text
from ...errors import UsageError, unwritable
from ...files import expanded, write_file
from ...present.screens.skill import screen
from ...settings.model import Settings
from ..job import Draft, Job


def skill(job: Job, folder: Path | None = None) -> Draft[SkillAnswer]:
    # No settings file bears on it.
    job.settings = Settings()
    answer = SkillAnswer(text=skill_text(), written_to=None)
    if folder is None:
        return Draft(answer, screen)
    path = expanded(str(folder)) / "honcho-audit" / "SKILL.md"
    try:
        if path.exists() and not is_as_we_wrote_it(path.read_text("utf-8-sig", "replace")):
            raise UsageError(
                f"{path} has been edited, and was left as it is.",
                "Move it away to get a new one, or compare it with what `audit skill` prints.",
            )
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(path, error) from None
    write_file(path, answer.text)
    return Draft(replace(answer, written_to=path), screen)
