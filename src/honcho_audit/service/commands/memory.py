from ...answers.memory import MemoryAnswer, memory_answer
from ...errors import UsageError
from ...present.screens.memory import screen
from ...states import VECTORS
from ..job import Draft, Job


def memory(job: Job, about: str | None = None) -> Draft[MemoryAnswer]:
    if about is not None:
        if job.options.get("peer") not in (None, about):
            raise UsageError("PEER and -p name different peers.", "Give one of them.")
        job.options["peer"] = about
    return job.draft(lambda audit: memory_answer(audit, about), screen, VECTORS)
