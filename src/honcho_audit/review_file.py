"""honcho-audit.review.json: every round of verdicts, by id and without stored text."""

import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from .errors import AuditError, unwritable
from .files import note_inputs, write_file
from .records import Inline, Record, plain
from .states import Judgement, VerdictRoute
from .verdicts import Verdicts, VerdictsError, verdicts_from

FORMAT_VERSION = 1
_SECONDS_TO_WAIT = 60
# A page may call a row fine without knowing that another page found what replaces it.
_TAKEN_BACK_BY_FINE = {
    VerdictRoute.FLAG: set(Judgement),
    VerdictRoute.VERDICTS: {Judgement.FINE, Judgement.WRONG},
    VerdictRoute.JUDGE: {Judgement.FINE},
}


class Round(Record):
    """One answer of one judge."""

    by: str
    route: VerdictRoute
    at: datetime
    rows_until: datetime
    """The newest observation that there was. A later one may still outdate these."""
    verdicts: Inline[Verdicts]
    copies: Mapping[str, Sequence[str]]
    """Each named row's, so that a verdict outlives the deletion of one copy."""
    times_derived: Mapping[str, int]
    """Of the wrong and outdated rows that Honcho had derived more than once by then."""


class Ruling(Record):
    """The verdict on one row."""

    judgement: Judgement
    id: str
    """The copy that was named."""
    others: Sequence[str]
    """What replaces an outdated row, or the whole group of a repeat."""
    number: int
    round: Round


def rulings_in(rounds: Sequence[Round]) -> dict[str, Ruling]:
    """By the id of each copy. A later verdict replaces an earlier one."""
    rulings: dict[str, Ruling] = {}
    for number, one in enumerate(rounds):
        named_fine = set(one.verdicts.fine)
        for row_id, judgement, others in _mildest_first(one.verdicts):
            earlier = rulings.get(row_id)
            if earlier and judgement is Judgement.FINE:
                may_clear = earlier.judgement in _TAKEN_BACK_BY_FINE[one.route]
                if not (may_clear and row_id in named_fine):
                    continue
            # To repeat another row does not clear one of its own fault.
            if earlier and judgement is Judgement.REPEAT and earlier.judgement.is_a_fault:
                continue
            ruling = Ruling(judgement, row_id, others, number, one)
            rulings.update(dict.fromkeys([row_id, *one.copies.get(row_id, ())], ruling))
    return rulings


def _mildest_first(verdicts: Verdicts) -> Iterator[tuple[str, Judgement, Sequence[str]]]:
    for row_id in (*verdicts.fine, *(new for _, new in verdicts.outdated)):
        yield row_id, Judgement.FINE, ()
    for group in verdicts.repeats:
        yield from ((row_id, Judgement.REPEAT, group) for row_id in group)
    for old, new in verdicts.outdated:
        yield old, Judgement.OUTDATED, [new]
    for row_id in verdicts.wrong:
        yield row_id, Judgement.WRONG, ()


def read_rounds(path: Path) -> list[Round]:
    """A file that does not exist has none."""
    note_inputs(path)
    remedy = "It was left as it is. Restore it, or move it away to start anew."
    try:
        document = json.loads(path.read_bytes())
        if document["format_version"] > FORMAT_VERSION:
            cause = f"The review file {path} was written by a later release."
            raise AuditError(cause, "Upgrade honcho-audit.")
        return [_round_from(entry) for entry in _of_type(list, document["rounds"])]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise AuditError(f"Cannot read the review file {path}: {error.strerror}.", remedy) from None
    except (ValueError, RecursionError):
        cause = f"The review file {path} is damaged: it is empty, cut short or not JSON."
        raise AuditError(cause, remedy) from None
    except (KeyError, TypeError, AttributeError, VerdictsError):
        raise AuditError(f"{path} is JSON, but not a review file.", remedy) from None


def _of_type(kind: type, value: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError
    return value


def _round_from(entry: Mapping[str, Any]) -> Round:
    return Round(
        by=_of_type(str, entry["by"]),
        route=VerdictRoute(entry["route"]),
        at=datetime.fromisoformat(entry["at"]).astimezone(),
        rows_until=datetime.fromisoformat(entry["rows_until"]).astimezone(),
        verdicts=verdicts_from(entry),
        copies={
            row_id: [_of_type(str, copy) for copy in _of_type(list, copies)]
            for row_id, copies in entry["copies"].items()
        },
        times_derived={i: _of_type(int, times) for i, times in entry["times_derived"].items()},
    )


def add_round(path: Path, new: Round) -> None:
    """Reads the file again under a lock, so that another run's verdicts stay."""
    from filelock import FileLock, Timeout

    real = path.resolve()
    try:
        with FileLock(real.with_name(f".{real.name}.lock"), timeout=_SECONDS_TO_WAIT):
            # One round on each line, so that a diff shows what a run added.
            lines = ",\n".join(json.dumps(_stored(one)) for one in [*read_rounds(path), new])
            write_file(path, f'{{"format_version": {FORMAT_VERSION}, "rounds": [\n{lines}\n]}}\n')
    except Timeout:
        cause = f"Another run has held {path} for over {_SECONDS_TO_WAIT} s."
        raise AuditError(cause, "Stop it, and try again.") from None
    except OSError as error:
        raise unwritable(path, error) from None


def _stored(one: Round) -> dict[str, Any]:
    # To the microsecond, as the rows have it.
    return {**plain(one), "rows_until": one.rows_until.isoformat()}
