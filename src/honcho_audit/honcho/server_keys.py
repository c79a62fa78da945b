"""The names of the settings that Honcho reads, spelt as environment variables."""

import re
from difflib import get_close_matches
from functools import cache

from .client import LEVELS

DEFAULT_MODEL = "gpt-5.4-mini"
DEFAULT_EMBEDDER = "text-embedding-3-small"
MODEL_PREFIXES = {
    "deriver": "DERIVER_MODEL_CONFIG__",
    "summaries": "SUMMARY_MODEL_CONFIG__",
    "dream deduction": "DREAM_DEDUCTION_MODEL_CONFIG__",
    "dream induction": "DREAM_INDUCTION_MODEL_CONFIG__",
    **{f"chat {level}": f"DIALECTIC_LEVELS__{level.upper()}__MODEL_CONFIG__" for level in LEVELS},
}
EMBEDDER_PREFIX = "EMBEDDING_MODEL_CONFIG__"

# Numbers that bound how much is kept or recalled, so that a low one starves a stage.
CAPS = {
    "DERIVER_MAX_INPUT_TOKENS": 25_000,
    "DERIVER_REPRESENTATION_BATCH_TARGET_INPUT_TOKENS": 1024,
    "DERIVER_WORKING_REPRESENTATION_MAX_OBSERVATIONS": 100,
    "DIALECTIC_HISTORY_TOKEN_LIMIT": 8192,
    "DIALECTIC_MAX_INPUT_TOKENS": 100_000,
    "DIALECTIC_MAX_OUTPUT_TOKENS": 8192,
    "DIALECTIC_SESSION_HISTORY_MAX_TOKENS": 4096,
    "DREAM_HISTORY_TOKEN_LIMIT": 16_384,
    "DREAM_MAX_TOOL_ITERATIONS": 20,
    "EMBEDDING_MAX_INPUT_TOKENS": 8192,
    "GET_CONTEXT_MAX_TOKENS": 100_000,
    "LLM_DEFAULT_MAX_TOKENS": 2500,
    "LLM_MAX_MESSAGE_CONTENT_CHARS": 2000,
    "LLM_MAX_TOOL_OUTPUT_CHARS": 10_000,
    "MAX_FILE_SIZE": 5 * 2**20,
    "MAX_MESSAGE_SIZE": 25_000,
    "SESSION_OBSERVERS_LIMIT": 10,
    "SUMMARY_MAX_TOKENS_LONG": 4000,
    "SUMMARY_MAX_TOKENS_SHORT": 1000,
}
# Numbers that work has to wait for, so that a high one does.
GATES = {
    "DERIVER_POLLING_SLEEP_INTERVAL_SECONDS": 30,
    "DERIVER_REPRESENTATION_BATCH_MAX_AGE_SECONDS": 1800,
    "DERIVER_REPRESENTATION_BATCH_WORK_UNIT_TARGET_TOKENS": 512,
    "DERIVER_STALE_SESSION_TIMEOUT_MINUTES": 5,
    "DREAM_DOCUMENT_THRESHOLD": 50,
    "DREAM_IDLE_TIMEOUT_MINUTES": 60,
    "DREAM_MIN_HOURS_BETWEEN_DREAMS": 8,
    "SUMMARY_MESSAGES_PER_LONG_SUMMARY": 60,
    "SUMMARY_MESSAGES_PER_SHORT_SUMMARY": 20,
    "VECTOR_STORE_RECONCILIATION_INTERVAL_SECONDS": 300,
}
SWITCHES = {
    "DERIVER_ENABLED": "deriving",
    "DERIVER_DEDUPLICATE": "merging of repeats",
    "DREAM_ENABLED": "dreams",
    "EMBED_MESSAGES": "vectors for messages",
    "PEER_CARD_ENABLED": "peer cards",
    "SUMMARY_ENABLED": "summaries",
}
"""Each is on by default."""
USUAL_VALUES = {
    **{key: str(value) for key, value in (CAPS | GATES).items()},
    **dict.fromkeys(SWITCHES, "true"),
    **dict.fromkeys(("AUTH_USE_AUTH", "CACHE_ENABLED", "DERIVER_FLUSH_ENABLED"), "false"),
    **dict.fromkeys(("METRICS_ENABLED", "SENTRY_ENABLED", "VECTOR_STORE_MIGRATED"), "false"),
    "DB_SCHEMA": "public",
    "DERIVER_WORKERS": "1",
    "EMBEDDING_VECTOR_DIMENSIONS": "1536",
    "LOG_LEVEL": "info",
    "PERFORMANCE_LOG_FORMAT": "compact",
    "VECTOR_STORE_TYPE": "pgvector",
}
_OTHER_KEYS = {
    "": "COLLECT_METRICS_LOCAL CORS_ORIGINS LOCAL_METRICS_FILE LOG_LEVEL MULTI_TENANT NAMESPACE "
    "PERFORMANCE_LOG_FORMAT REASONING_TRACES_FILE TENANT_ID",
    "AUTH_": "JWT_SECRET USE_AUTH",
    "CACHE_": "CLUSTER DEFAULT_LOCK_TTL_SECONDS DEFAULT_TTL_SECONDS ENABLED NAMESPACE URL",
    "DB_": "CONNECTION_URI CONNECT_TIMEOUT_SECONDS MAX_OVERFLOW SCHEMA SQL_DEBUG TRACING",
    "DERIVER_": "FLUSH_ENABLED LOG_OBSERVATIONS MAX_CUSTOM_INSTRUCTIONS_TOKENS SCHEDULER WORKERS "
    "QUEUE_ERROR_RETENTION_SECONDS STALE_WORK_UNIT_CLEANUP_INTERVAL_SECONDS",
    "DIALECTIC_": "LEVELS MAX_QUERY_LENGTH",
    "DREAM_": "ENABLED_TYPES NOTES_MODE",
    "EMBEDDING_": "MAX_CONCURRENT_EMBEDDINGS MAX_PENDING_EMBED_TASKS MAX_TOKENS_PER_REQUEST "
    "VECTOR_DIMENSIONS",
    "LLM_ANTHROPIC_": "API_KEY BASE_URL",
    "LLM_GEMINI_": "API_KEY BASE_URL",
    "LLM_OPENAI_": "API_KEY BASE_URL",
    "VECTOR_STORE_": "DIMENSIONS LANCEDB_PATH MIGRATED NAMESPACE TYPE",
    EMBEDDER_PREFIX: "DIMENSIONS_MODE MAX_BATCH_SIZE",
}
_OF_ANY_MODEL = "MODEL TRANSPORT OVERRIDES__API_KEY OVERRIDES__API_KEY_ENV OVERRIDES__BASE_URL"
_OF_A_CHAT_MODEL = (
    "FREQUENCY_PENALTY MAX_OUTPUT_TOKENS PRESENCE_PENALTY REASONING_EFFORT SEED STOP_SEQUENCES "
    "STRUCTURED_OUTPUT_MODE TEMPERATURE THINKING_BUDGET_TOKENS THINKING_EFFORT TOP_K TOP_P"
)
_OF_A_LEVEL = "MAX_OUTPUT_TOKENS MAX_TOOL_ITERATIONS TOOL_CHOICE"
# Families that have no bearing on memory, or whose keys are free.
_NOT_LISTED = re.compile(
    r"(?:SENTRY|TELEMETRY|METRICS|WEBHOOK|LANGFUSE|TRACE_VIEWER|DB_POOL|DERIVER_POLLING"
    r"|DREAM_SURPRISAL|CACHE_LOCK|VECTOR_STORE_TURBOPUFFER)_.*"
    r"|.*MODEL_CONFIG(?:__(?:FALLBACK|CACHE_POLICY|OVERRIDES__PROVIDER_PARAMS)(?:__.*)?)?"
)
LAST_WITH_FLAT_MODELS = "3.0.6"
_FLAT_MODEL = re.compile(
    r"(?:DERIVER_|SUMMARY_|DREAM_|DIALECTIC_LEVELS__[A-Z]+__)"
    r"(?:(?:BACKUP_|DEDUCTION_|INDUCTION_)?(?:PROVIDER|MODEL)|THINKING_BUDGET_TOKENS|TEMPERATURE)"
    r"|(?:DERIVER|DREAM)_MAX_OUTPUT_TOKENS|MAX_EMBEDDING_TOKENS\w*"
    r"|LLM_(?:VLLM_|GROQ_|OPENAI_COMPATIBLE_|EMBEDDING_)\w+"
)
SECTIONS = (
    "AUTH", "CACHE", "DB", "DERIVER", "DIALECTIC", "DREAM", "EMBEDDING", "LLM", "METRICS",
    "PEER_CARD", "SENTRY", "SUMMARY", "TELEMETRY", "TRACE_VIEWER", "VECTOR_STORE", "WEBHOOK",
)  # fmt: skip


@cache
def _listed_keys() -> frozenset[str]:
    families = [*_OTHER_KEYS.items(), (EMBEDDER_PREFIX, _OF_ANY_MODEL)]
    for prefix in MODEL_PREFIXES.values():
        families.append((prefix, f"{_OF_ANY_MODEL} {_OF_A_CHAT_MODEL}"))
    families += [(f"DIALECTIC_LEVELS__{level.upper()}__", _OF_A_LEVEL) for level in LEVELS]
    keys = (prefix + name for prefix, names in families for name in names.split())
    return frozenset([*keys, *CAPS, *GATES, *SWITCHES])


def is_read(key: str) -> bool:
    return key in _listed_keys() or bool(_NOT_LISTED.fullmatch(key))


def holds_a_secret(key: str) -> bool:
    return bool(
        re.search("KEY|SECRET|PASS|PWD|CRED|TOKEN$|HEADERS|DSN|AUTHORIZATION|PROVIDER_PARAMS$", key)
    )


def is_honchos(key: str) -> bool:
    """Whether it tells Honcho's files from another program's."""
    return key.startswith(("DB_CONNECTION_URI", "DERIVER_", "DIALECTIC_", "AUTH_USE_AUTH")) or (
        key.startswith(("LLM_", "EMBED", "SUMMARY_", "DREAM_", "PEER_CARD_")) and is_read(key)
    )


def last_release_that_read(key: str) -> str | None:
    if key == "DERIVER_REPRESENTATION_BATCH_MAX_TOKENS":
        return "3.0.11"
    return LAST_WITH_FLAT_MODELS if _FLAT_MODEL.fullmatch(key) else None


def probably_meant(key: str) -> str | None:
    """For a key that is not read. None if it may be another program's, or a later release's."""
    words = _words(key)
    if same := [known for known in _listed_keys() if _words(known) == words]:
        return min(same)
    if not key.startswith((*(f"{section}_" for section in SECTIONS), "HONCHO_", "[", "EMBED")):
        return None
    # The right words under the wrong heading, or with a level of nesting left out.
    telling = words - {"HONCHO", "APP"}
    wider = [known for known in _listed_keys() if telling <= _words(known)]
    if len(telling) > 1 and wider and not key.startswith(("DB_", "HONCHO_")):
        return min(wider, key=lambda known: (len(known), known))
    bare = key.removeprefix("HONCHO_").replace("[", "").replace("]", "")
    return next(iter(get_close_matches(bare, sorted(_listed_keys()), n=1, cutoff=0.9)), None)


def _words(key: str) -> frozenset[str]:
    return frozenset(re.findall("[A-Z0-9]+", key))
