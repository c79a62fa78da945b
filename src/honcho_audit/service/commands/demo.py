from functools import partial
from typing import Any

from ...answers.base import Answer
from ...answers.config import config_answer
from ...answers.drawers import drawers_answer
from ...answers.trace import trace_answer
from ...answers.why import Inquiry, why_answer
from ...present.screens import config, drawers, trace, why
from ...present.screens.demo import screen
from ...settings.model import DemoSource, Settings
from ...sources.demo.story import COMPLAINT, FACT, REWORDED
from ...states import VECTORS
from ...text import Needle
from ..job import Draft, Job


def demo(job: Job) -> Draft[Answer]:
    # The user's own settings and environment describe another database.
    job.settings = Settings(DemoSource())
    parts: dict[str, Draft[Any]] = {}
    with job.database(VECTORS) as database:
        asked = job.answer(database, partial(why_answer, inquiry=Inquiry(COMPLAINT)))
        parts[f'why "{COMPLAINT}"'] = Draft(asked, why.screen)
        parts["drawers"] = Draft(job.answer(database, drawers_answer), drawers.screen)
        for text in (FACT, REWORDED):
            traced = job.answer(database, partial(trace_answer, wanted=Needle.of([text])))
            parts[f'trace "{text}"'] = Draft(traced, trace.screen)
        parts["config"] = Draft(job.answer(database, config_answer), config.screen)
    failures = [check for part in parts.values() for check in part.answer.errored]
    lines = {f"audit {words} --demo": part for words, part in parts.items()}
    return Draft(Answer(checks=failures), screen, lines)
