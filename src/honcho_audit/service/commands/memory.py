from dataclasses import replace
from functools import partial

from ...answers.memory import MemoryAnswer, memory_answer
from ...present.screens.memory import screen
from ...states import VECTORS
from ..job import Draft, Job


def memory(job: Job, about: str | None = None) -> Draft[MemoryAnswer]:
    job.narrow_to(about)
    is_on_screen = any(target.format == "table" for target in job.destinations)
    wording = partial(screen, fits_a_screen=is_on_screen)
    draft = job.draft(lambda audit: memory_answer(audit, about), wording, VECTORS)
    return replace(draft, answer=replace(draft.answer, flags=job.flags_to_repeat(about)))
