"""Server settings that shape a verdict and are not in Honcho's database."""

from dataclasses import field, fields, replace
from typing import Any

from ..records import Record
from .retrieval import LONGEST_QUERY


def _from(*variables: str) -> dict[str, tuple[str, ...]]:
    return {"variables": variables}


class Threshold(Record):
    value: bool | int
    from_: str
    """The file that gave it, or `default`."""


class Thresholds(Record):
    """Each field has Honcho's default and the variables that set it."""

    deriver_enabled: bool = field(default=True, metadata=_from("DERIVER_ENABLED"))
    flush_enabled: bool = field(default=False, metadata=_from("DERIVER_FLUSH_ENABLED"))
    batch_tokens: int = field(
        default=512, metadata=_from("DERIVER_REPRESENTATION_BATCH_WORK_UNIT_TARGET_TOKENS")
    )
    batch_max_age_seconds: int = field(
        default=1800, metadata=_from("DERIVER_REPRESENTATION_BATCH_MAX_AGE_SECONDS")
    )
    batch_input_tokens: int = field(
        default=1024, metadata=_from("DERIVER_REPRESENTATION_BATCH_TARGET_INPUT_TOKENS")
    )
    batch_max_tokens: int = field(
        default=1024, metadata=_from("DERIVER_REPRESENTATION_BATCH_MAX_TOKENS")
    )
    """Both token counts up to 3.0.11. Later releases ignore it, and 3.0.12 has the same schema."""
    dedup_enabled: bool = field(default=True, metadata=_from("DERIVER_DEDUPLICATE"))
    heartbeat_seconds: int = field(
        default=300, metadata=_from("VECTOR_STORE_RECONCILIATION_INTERVAL_SECONDS")
    )
    dream_enabled: bool = field(default=True, metadata=_from("DREAM_ENABLED"))
    dream_documents: int = field(default=50, metadata=_from("DREAM_DOCUMENT_THRESHOLD"))
    dream_idle_minutes: int = field(default=60, metadata=_from("DREAM_IDLE_TIMEOUT_MINUTES"))
    dream_min_hours: int = field(default=8, metadata=_from("DREAM_MIN_HOURS_BETWEEN_DREAMS"))
    cards_enabled: bool = field(default=True, metadata=_from("PEER_CARD_ENABLED"))
    observers_limit: int = field(default=10, metadata=_from("SESSION_OBSERVERS_LIMIT"))
    longest_query: int = field(default=LONGEST_QUERY, metadata=_from("DIALECTIC_MAX_QUERY_LENGTH"))
    """Releases before 3.5 ignore it."""
    origins: dict[str, str] = field(default_factory=dict)
    """The file that gave each field that is not assumed."""

    def lenient(self) -> "Thresholds":
        """With each assumed token count raised to a given batch_max_tokens, and never lowered."""
        old, origin = self.batch_max_tokens, self.origins.get("batch_max_tokens")
        raised: dict[str, Any] = {
            name: old
            for name in ("batch_tokens", "batch_input_tokens")
            if name not in self.origins and old > getattr(self, name)
        }
        if origin is None:
            return self
        return replace(self, **raised, origins=self.origins | dict.fromkeys(raised, origin))

    @property
    def widest_gate(self) -> int:
        """The batch gate if the release may be 3.0.11 or older."""
        if "batch_tokens" in self.origins:
            return self.batch_tokens
        return max(self.batch_tokens, self.batch_max_tokens)

    def described(self) -> dict[str, Threshold]:
        return {
            name: Threshold(getattr(self, name), self.origins.get(name, "default"))
            for name in VARIABLES
        }


VARIABLES: dict[str, tuple[str, ...]] = {
    entry.name: entry.metadata["variables"] for entry in fields(Thresholds) if entry.metadata
}
