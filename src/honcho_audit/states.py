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
# The stages of `audit why`, causes first.
MemoryStage = StrEnum("MemoryStage", "SETTINGS CAPTURE QUEUE DERIVER DRAWER DREAM RECALL")
# The worst first.
BalanceState = StrEnum("BalanceState", "BROKEN ODD UNCHECKED OK")
CallKind = StrEnum("CallKind", "POST OPEN JOIN CONTEXT CHAT LOOK_UP DELETE OTHER")
WorkKind = StrEnum("WorkKind", "CHAT DERIVER SUMMARY DREAM")
Outcome = StrEnum("Outcome", "PASSED FOUND PARTIAL SKIPPED ERRORED")
Need = StrEnum("Need", "OBSERVATION_VECTORS MESSAGE_VECTORS READERS CLIENT_FILES LOG")
VECTORS = (Need.OBSERVATION_VECTORS, Need.MESSAGE_VECTORS)
Standing = StrEnum("Standing", "NEW GROWN KNOWN")
Verdict = StrEnum("Verdict", "STORED STRANDED UNMATCHED PENDING LOST NOT_FOUND")
# What became of a message. queries/state/fate.sql decides it.
Fate = StrEnum(
    "Fate",
    "DERIVED DELETED PENDING FAILED MERGED UNMATCHED REASONING_OFF NOT_OBSERVED NOT_QUEUED "
    "NO_OBSERVATION DEFERRED",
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
TextNow = StrEnum("TextNow", "KEPT CHANGED GONE NO_FILE NO_FOLDER UNREADABLE")
HookEnd = StrEnum("HookEnd", "DELIVERED CUT EMPTY BLOCKED FAILED TIMED_OUT")
Arrival = StrEnum("Arrival", "ARRIVED LEFT_OUT LOST CUT TWICE WRONG_PEER")
NoLatency = StrEnum("NoLatency", "DREAMT POSTED UNSAID CITED_LATER COPIED BACKDATED POSTDATED")
NotCompared = StrEnum(
    "NotCompared", "NO_REFERENCE SEVERAL_REFERENCES REFERENCE_ELSEWHERE AGENTS_ALONE NO_ROLES"
)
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


class Strength(StrEnum):
    """How far the rows bear a concern out."""

    PROVEN = auto()
    LIKELY = auto()
    POSSIBLE = auto()


class Judgement(StrEnum):
    """What a person or their model said of a row."""

    WRONG = auto()
    OUTDATED = auto()
    REPEAT = auto()
    FINE = auto()

    @property
    def is_a_fault(self) -> bool:
        return self in (Judgement.WRONG, Judgement.OUTDATED)


class VerdictRoute(StrEnum):
    """The option by which verdicts came."""

    FLAG = auto()
    VERDICTS = auto()
    JUDGE = auto()


class AnswerEnd(StrEnum):
    """How an answer of the deriver's model ended."""

    GAVE_FACTS = auto()
    EMPTY = auto()
    CUT = auto()
    NONE = auto()
    UNUSABLE = auto()


class LeadKind(StrEnum):
    CHANGE = auto()
    REPEAT = auto()
    DOUBT = auto()


class Action(StrEnum):
    """What a next step asks the user to do."""

    LOOK = auto()
    ROTATE = auto()
    ROTATE_AND_FORGET = auto()
    JUDGE_FINDINGS = auto()
    JUDGE_MACHINE_TEXT = auto()
    JUDGE_TRUTH = auto()
    JUDGE_UNSAID = auto()
    COMPARE_WITH_SOURCE = auto()
    FORGET = auto()
    FORGET_SOME = auto()
    FORGET_IF_WRONG = auto()
    FORGET_JUDGED = auto()
    MEND_THE_MODEL = auto()
    FORGET_AND_CORRECT = auto()
    FORGET_INSTEAD = auto()
    FORGET_SOME_INSTEAD = auto()
    TRACE_NEWEST = auto()
    TRACE_CORRECTION = auto()
    TRACE_REPLACEMENT = auto()
    SAY_AGAIN = auto()
    RESTORE = auto()
    FIX_DERIVER = auto()
    TURN_REASONING_ON = auto()
    OBSERVE_SPEAKER = auto()
    POST_AGAIN = auto()
    DERIVE_IMPORT = auto()
    QUEUE_IMPORT = auto()
    SAY_PLAINLY = auto()
    RELY_ON_RAW_SEARCH = auto()
    ADD_IF_LACKING = auto()
    CHECK_DETAIL = auto()
    READ_BATCH = auto()
    START_DERIVER = auto()
    WAIT = auto()
    TRACE_LATER = auto()
    SEARCH_OTHERWISE = auto()
    FOLLOW_CLOSEST = auto()
    COMPARE_TRANSCRIPT = auto()
    SAY_TO_HONCHO = auto()
    CHECK_READER = auto()
    FIND_WHY_UNREAD = auto()
    KEEP_BEYOND_CARD = auto()
    TRACE_ALL = auto()
    FIX_EMBEDDING = auto()
    TRY_RECALL = auto()
    TRUST_STORAGE = auto()
    FIX_REFUSED_CALLS = auto()
    ASK_DRAWER = auto()


class MatchDoubt(StrEnum):
    """Why a row that has a text may be about something else."""

    NEAR = auto()
    JOINED = auto()
    DIGIT_GROUP = auto()
    THOUSANDS = auto()
    ZEROS = auto()
    UNSPACED = auto()
    LOWER_CASE = auto()
    CAPITALS = auto()
    LONGER_NAME = auto()
    OTHER_SENSE = auto()
    SEVERAL_USES = auto()
    SAYS_MORE = auto()
    NO_SECRET = auto()
