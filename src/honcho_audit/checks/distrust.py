"""What no repair may copy: what a check or a judge doubts, and the memory of merged people."""

from collections.abc import Sequence
from itertools import chain

from ..analysis import Audit
from ..analysis.meaning.sources import sources_of
from ..analysis.repair.copies import Missing
from ..analysis.review.judged import faults_of
from ..analysis.rows import Link
from . import (
    machine_text,
    merged_people,
    misfiled_subject,
    prompt_example,
    relayed_message,
    ungrounded_value,
    wrong_speaker,
)
from .merged_guard import merged_peers
from .running import findings_of

JUDGED = "a verdict of `audit review`"
DOUBTING = (
    machine_text.CHECK,
    relayed_message.CHECK,
    wrong_speaker.CHECK,
    misfiled_subject.CHECK,
    ungrounded_value.CHECK,
    prompt_example.CHECK,
)


def distrusted(audit: Audit, rows: Sequence[Missing]) -> dict[str, str]:
    """For each observation that is not to be copied, the check that doubts it."""
    if not rows:
        return {}
    doubts = findings_of(audit, DOUBTING)
    reasons = {i: finding.check for finding in doubts for i in finding.doubted_observations}
    reasons |= dict.fromkeys(faults_of(audit), JUDGED)
    for row in rows:
        if (row.workspace, row.observed) in merged_peers(audit):
            reasons.update(dict.fromkeys(row.ids, merged_people.CHECK.id))
    if messages := {i: finding.check for finding in doubts for i in finding.doubted_messages}:
        reasons |= _drawn_from(audit, rows, messages)
    return reasons


def _drawn_from(audit: Audit, rows: Sequence[Missing], messages: dict[int, str]) -> dict[str, str]:
    ids = list({row_id for row in rows for row_id in row.ids})
    links = audit.db.stream("trace/links_of_observations", Link, ids=ids)
    in_batch = {link.observation: link.message for link in links if link.message in messages}
    # By words alone, so that `drawers` agrees with `plan` without loading a dump's vectors.
    with audit.db.with_vectors(()):
        sources = sources_of(audit, in_batch)
    reasons = {}
    for row_id, source in sources.items():
        # The other messages of its batch are innocent, and it may plainly come from one.
        possible = chain(source.origins, source.candidates)
        if not source.origins or any(message in messages for message in possible):
            reasons[row_id] = messages[in_batch[row_id]]
    return reasons
