"""The verdicts and states that answers carry. In JSON, each is its name in lower case."""

from enum import StrEnum, auto


class Severity(StrEnum):
    ERROR = auto()
    WARNING = auto()
    INFO = auto()

    @property
    def rank(self) -> int:
        """0 for the most severe."""
        return list(Severity).index(self)


Stage = StrEnum("Stage", "CAPTURE QUEUE DERIVER DRAWER RECALL")
Outcome = StrEnum("Outcome", "PASSED FOUND PARTIAL SKIPPED ERRORED")
Need = StrEnum("Need", "OBSERVATION_VECTORS MESSAGE_VECTORS READERS CLIENT_FILES LOG")
VECTORS = (Need.OBSERVATION_VECTORS, Need.MESSAGE_VECTORS)
Standing = StrEnum("Standing", "NEW GROWN KNOWN")
Verdict = StrEnum("Verdict", "STORED STRANDED UNMATCHED PENDING LOST NOT_FOUND")
# What became of a message. queries/state/fate.sql decides it.
Fate = StrEnum(
    "Fate",
    "DERIVED DELETED PENDING FAILED MERGED UNMATCHED REASONING_OFF NOT_OBSERVED NOT_QUEUED "
    "NO_OBSERVATION",
)
SourceBasis = StrEnum("SourceBasis", "CITED ONLY LIKELY")
# Whether the traced part of a reworded message lives on in its observations.
Detail = StrEnum("Detail", "KEPT UNSURE DROPPED")
DoubtReason = StrEnum("DoubtReason", "UNSUPPORTED OTHER_SPEAKER")
CaveatKind = StrEnum(
    "CaveatKind", "REPLACED_BY_DEDUP MERGED_BY_DEDUP SAID_BY_ANOTHER OTHER_SESSION JOINED_LATER"
)
# Where an answer of Honcho's failed, in the order that a fact passes them.
RecallStage = StrEnum(
    "RecallStage",
    "NEVER_STORED WRONG_DRAWER NOT_RETRIEVED OLDER_VALUE WRONG_ANSWER TOO_LATE UNJUDGED OK",
)
# Whether chat itself said what it read, or a search of ours stands in for that.
RecallEvidence = StrEnum("RecallEvidence", "CHAT SEARCH")
# Whether the expected text reached chat, from the surest yes to the surest no.
Retrieval = StrEnum("Retrieval", "RETRIEVED IN_MESSAGE IN_CARD UNKNOWN MISSED SEARCH_FAILED")
NotReplayed = StrEnum("NotReplayed", "NO_VECTOR BAD_VECTOR NOTHING_COMPARABLE")
Life = StrEnum("Life", "ALIVE HUNG ABSENT PAUSED IDLE")
DreamEnd = StrEnum("DreamEnd", "COMPLETED FAILED INTERRUPTED RUNNING")
Movement = StrEnum("Movement", "NEW GREW SHRANK STOPPED IDLE")
FileState = StrEnum("FileState", "WRITTEN UNCHANGED KEPT")
HookEnd = StrEnum("HookEnd", "DELIVERED CUT EMPTY BLOCKED FAILED TIMED_OUT")
Arrival = StrEnum("Arrival", "ARRIVED LEFT_OUT LOST CUT TWICE WRONG_PEER")
FAULTY_ARRIVALS = {
    Arrival.LOST: "never arrived",
    Arrival.CUT: "arrived cut short",
    Arrival.TWICE: "arrived twice",
    Arrival.WRONG_PEER: "arrived under the wrong peer",
}


class Flow(StrEnum):
    """Whether storing works. The first that holds is the pipeline's state."""

    STALLED = auto()
    FAILING = auto()
    SILENT = auto()
    NOT_CAPTURING = "not capturing"
    QUIET = auto()
    UNKNOWN = auto()
    WORKING = auto()
