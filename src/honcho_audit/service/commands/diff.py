from dataclasses import replace
from functools import partial

from ...answers.diff import DiffAnswer, diff_answer
from ...answers.diff_side import Side, side_of
from ...checks.catalog import checks_of, needs_of
from ...files import note_inputs
from ...present.screens.diff import screen
from ...settings.merge import require_one_reader_of_stdin, source_named
from ...settings.model import DumpSource, Source
from ..job import Draft, Job


def diff(job: Job, before: str, after: str) -> Draft[DiffAnswer]:
    sources = [source_named(before, "BEFORE"), source_named(after, "AFTER")]
    require_one_reader_of_stdin(sources, job.options.get("logs") or ())
    note_inputs(*(source.path for source in sources if isinstance(source, DumpSource)))
    earlier = _side(job, sources[0], None)
    return Draft(diff_answer(earlier, _side(job, sources[1], earlier)), screen)


def _side(job: Job, source: Source, before: Side | None) -> Side:
    job.settings = replace(job.settings, source=source)
    with job.database(needs_of(checks_of("check"))) as database:
        return job.read(database, partial(side_of, before=before))
