"""Which rows of a trace its timeline tells, and in what part."""

from collections.abc import Iterator, Sequence
from enum import Enum

from ..analysis.meaning.sources import LikelySource
from ..analysis.rows import Message, Observation
from ..analysis.tracing.lineage import Lineage
from ..analysis.tracing.rewording import Rewording
from ..records import Record
from ..states import DoubtReason, SourceBasis
from .rows import MessageRow, Quoting
from .trace_rows import TracedMessage, TracedObservation, traced_message, traced_observation

Part = Enum(
    "Part", "CITED ONLY LIKELY GUESSED REMAINING UNLIKE CLOSEST OTHER_SPEAKER PROMPT CONTEXT"
)


class Behind(Record):
    """A message that explains an observation, or fails to."""

    observation: str
    message: MessageRow
    part: Part


class Story(Record):
    messages: Sequence[TracedMessage]
    """Those that decide the verdict come first."""
    total_messages: int
    observations: Sequence[TracedObservation]
    total_observations: int
    premises: Sequence[TracedObservation]
    premises_gone: int
    built_on: Sequence[TracedObservation]
    rests_on: Sequence[MessageRow]
    behind: Sequence[Behind]


def story_of(rewording: Rewording, lineage: Lineage) -> Story:
    trace, quoting = rewording.trace, Quoting(rewording.trace.audit)

    def traced(rows: Sequence[Observation]) -> list[TracedObservation]:
        return [traced_observation(rewording, row) for row in rows]

    # A message is followed by what it became. Its whole batch is told only if that is unclear.
    told = trace.cases if trace.from_message else rewording.unmatched
    unclear = {r.id for c in told if rewording.is_unclear(c.message) for r in c.linked}
    deleted = {row.id for case in trace.cases for row in rewording.deleted_from(case)}
    rows = [
        row
        for row in trace.observations.values()
        if row.contains_text
        or trace.from_observation
        or row.id in (deleted if row.deleted else unclear)
    ]
    # From an observation, the message behind it stands for its batch.
    fates = [] if trace.from_observation and trace.holders else trace.deciding_first
    premises = (rewording.sources.get(row.id) for row in lineage.premises)
    rests_on = {source.message.id: source.message for source in premises if source}
    return Story(
        messages=[traced_message(rewording, *pair) for pair in fates],
        total_messages=trace.said.total if fates else 0,
        observations=traced(rows),
        total_observations=max(len(rows), trace.search.observations.total if trace.search else 0),
        premises=traced(lineage.premises),
        premises_gone=lineage.premises_gone,
        built_on=traced(lineage.built_on),
        rests_on=[quoting.message(rests_on[number]) for number in sorted(rests_on)],
        behind=(
            [
                Behind(row.id, quoting.behind(message, row.content), part)
                for row, source in rewording.unexplained(rows)
                for message, part in _parts(source)
            ]
        ),
    )


def _parts(source: LikelySource) -> Iterator[tuple[Message, Part]]:
    doubt = source.doubt
    if source.context and not (doubt and doubt.message == source.context):
        yield source.context, Part.CONTEXT
    if doubt and doubt.reason is DoubtReason.UNSUPPORTED:
        yield (source.message, Part.UNLIKE) if source.is_certain else (doubt.message, Part.CLOSEST)
        return
    is_guess = source.basis is SourceBasis.LIKELY and not source.origins
    part = Part.GUESSED if is_guess else Part[source.basis.name]
    yield (
        source.message,
        Part.REMAINING if source.batch_has_gaps and not source.is_certain else part,
    )
    if source.prompted_by and (doubt or source.prompted_by != source.context):
        yield source.prompted_by, Part.OTHER_SPEAKER if doubt else Part.PROMPT
