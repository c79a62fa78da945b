import getpass
import json
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...analysis import Audit
from ...analysis.review.entries import rows_named
from ...analysis.review.judged import round_of
from ...answers.review import ReviewAnswer, page_answer, recorded_answer
from ...errors import UsageError
from ...files import STANDARD_INPUT, note_inputs
from ...present.screens.review import screen
from ...review_file import Round, add_round, read_rounds
from ...settings.merge import require_one_reader_of_stdin
from ...sources.judge import judge_named
from ...states import Need, VerdictRoute
from ...verdicts import Verdicts, VerdictsError, verdicts_in_file
from ..job import Draft, Job
from ..judging import Judging

MOST_VERDICT_BYTES = 20 * 10**6
_NEEDS = [Need.OBSERVATION_VECTORS]


def review(
    job: Job,
    about: str | None = None,
    page: int | None = None,
    verdicts: Path | None = None,
    wrong: Sequence[str] | None = None,
    fine: Sequence[str] | None = None,
    judge: str | None = None,
) -> Draft[ReviewAnswer]:
    shows_partners = job.options.get("peer") is None
    job.narrow_to(about)
    job.reads_log = job.reads_clients = False
    ways = [verdicts is not None, bool(wrong or fine), judge is not None]
    if sum(ways) > 1 or (page and any(ways[:2])):
        raise UsageError(
            "--verdicts, --wrong or --fine, and --judge or --page do not go together.",
            "Give one of them.",
        )
    path = job.settings.review_file
    # What cannot be recorded must fail before a long load, and before a judge is paid.
    read_rounds(path)
    if any(ways) and not path.absolute().parent.is_dir():
        raise UsageError(f"Cannot write {path}.", "Name a file in a folder that exists.")
    if judge is not None:
        judging = Judging(job, judge_named(judge, job.settings.timeout), shows_partners)
        with job.database(_NEEDS) as database:
            answer = judging.answer(database, page)
    elif any(ways):
        given = _read(job, verdicts) if verdicts else Verdicts(wrong or (), fine=fine or ())
        with job.database() as database:
            route = VerdictRoute.VERDICTS if verdicts else VerdictRoute.FLAG
            new = job.read(database, partial(_round, verdicts=given, route=route))
            if given.names:
                add_round(path, new)
            answer = job.answer(database, lambda audit: recorded_answer(audit, [new]))
    else:
        compute = partial(page_answer, number=page or 1, shows_partners=shows_partners)
        answer = job.draft(compute, screen, _NEEDS).answer
    return Draft(replace(answer, flags=job.flags_to_repeat(about)), screen)


def _read(job: Job, path: Path) -> Verdicts:
    note_inputs(path)
    require_one_reader_of_stdin([job.settings.source], [path])
    name = "Standard input" if path == STANDARD_INPUT else str(path)
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as stream:
            data = stream.read(MOST_VERDICT_BYTES + 1)
        if len(data) > MOST_VERDICT_BYTES:
            raise VerdictsError("It has over 20 MB.", "Name the file with the verdicts.")
        return verdicts_in_file(data.decode(json.detect_encoding(data), errors="replace"))
    except OSError as error:
        raise UsageError(f"Cannot read {name}: {error.strerror}.", "Check the path.") from None
    except VerdictsError as error:
        raise UsageError(f"{name} was not recorded. {error.cause}", error.remedy) from None


def _round(audit: Audit, verdicts: Verdicts, route: VerdictRoute) -> Round:
    try:
        named = rows_named(audit, verdicts.names)
        return round_of(
            verdicts.renamed(named.ids),
            named.entries,
            by=_user(),
            route=route,
            rows_until=named.rows_until,
        )
    except VerdictsError as error:
        raise UsageError(f"Nothing was recorded. {error.cause}", error.remedy) from None


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        # A container may run under a number that has no name.
        return "unknown"
