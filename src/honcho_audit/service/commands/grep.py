from collections.abc import Sequence

from ...analysis.matching import KINDS
from ...answers.grep import GrepAnswer, grep_answer
from ...errors import one_of
from ...present.screens.grep import screen
from ...text import Needle
from ..job import Draft, Job


def grep(
    job: Job,
    terms: Sequence[str] | None = None,
    context: int = 0,
    within: Sequence[str] | None = None,
    substring: bool = False,
    regex: bool = False,
) -> Draft[GrepAnswer]:
    needle = Needle.of(terms or (), substring=substring, regex=regex)
    names = [name.strip() for names in within or () for name in names.split(",")]
    wanted = {"messages", *(one_of(name, [*KINDS, "all"], "--in") for name in names)}
    kinds = [kind for kind in KINDS if kind in wanted or "all" in wanted]
    job.add_other_databases()
    return job.draft(lambda audit: grep_answer(audit, needle, kinds, context), screen)
