"""Arguments and options as plain data, and the options that several commands share."""

from pathlib import Path
from typing import Any, NamedTuple

TEXT, TEXTS = str | None, list[str] | None
PATH, PATHS = Path | None, list[Path] | None
NUMBER = int | None


class Option(NamedTuple):
    name: str
    usage: str
    """Its flags, then a word for its value. An argument has only that word."""
    help: str
    kind: Any = TEXT
    default: Any = None
    required: bool = False
    bounds: tuple[int, int] | None = None
    section: str = "Options"

    @property
    def flags(self) -> list[str]:
        return [word.rstrip(",") for word in self.usage.split() if word.startswith("-")]


def switch(name: str, flags: str, help: str) -> Option:
    return Option(name, flags, help, bool, default=False)


def argument(name: str, word: str, help: str, kind: Any = TEXT, required: bool = False) -> Option:
    return Option(name, word, help, kind, required=required, section="Arguments")


def section(title: str, *options: Option) -> list[Option]:
    """Puts them under a heading of their own in --help."""
    return [option._replace(section=title) for option in options]


SOURCE = section(
    "Source",
    Option("dsn", "--dsn URL", "A live Postgres. Or HONCHO_AUDIT_DSN."),
    Option("dump", "--dump FILE", "From pg_dump or pg_dumpall; - is stdin.", PATH),
    switch("demo", "--demo", "Built-in sample data."),
)
CONNECTION = section(
    "Source",
    Option("schema", "--schema NAME", "Honcho's schema, if there are several."),
    Option("tenant", "--tenant ID", "The tenant, if there are several."),
    Option(
        "env_file", "--env-file PATH", "Honcho's .env: connection, schema and thresholds.", PATH
    ),
    Option("honcho_config", "--honcho-config PATH", "Honcho's config.toml, read likewise.", PATH),
    Option("settings", "--settings FILE", "Default: ./honcho-audit.toml.", PATH),
    Option("timeout", "--timeout 5m", "The most that one query, or our own work, may take."),
    switch("show_sql", "--show-sql", "Print each statement on stderr."),
)
SCOPE = section(
    "Scope",
    Option("workspace", "-w, --workspace NAME", "Default: all."),
    Option("session", "-s, --session NAME", "Default: all."),
    Option("peer", "-p, --peer NAME", "Default: all."),
    Option("since", "--since TIME", "A date, a timestamp or an age (7d)."),
    Option("until", "--until TIME", "Likewise. A date includes that day."),
    Option("as_of", "--as-of TIME|latest", 'The "now" for ages.'),
)
PEERS = section(
    "Scope",
    Option(
        "readers",
        "--reader DRAWER",
        "[WORKSPACE/]OBSERVER[:OBSERVED] that a client reads. Repeatable.",
        TEXTS,
    ),
    Option(
        "clients", "--client PATH", "Take readers from a client's file or hook. Repeatable.", PATHS
    ),
    Option(
        "logs",
        "--log FILE",
        "Honcho's log, for readers and cost, or its reasoning traces; - is stdin. Repeatable.",
        PATHS,
    ),
    Option("reference", "--reference PEER", "[WORKSPACE/]PEER known to be right. Default: hermes."),
    Option("agents", "--agent PEER", "An agent to compare. Repeatable.", TEXTS),
)
OUTPUT = section(
    "Output",
    Option("format", "--format NAME", "table, json, markdown, csv, html, junit or github."),
    switch("json", "--json", "The same as --format json."),
    Option(
        "outputs",
        "-o, --output FILE",
        "Write here; - is stdout. Repeatable; a suffix picks the format.",
        TEXTS,
    ),
    Option("limit", "--limit N", "Rows per list; 0 for all.", NUMBER),
    switch("reveal", "--reveal", "Do not mask credentials in stored text."),
    switch("include_text", "--include-text", "Quote stored text in CI formats too."),
    Option("fail_on", "--fail-on LEVEL", "Exit 1 on: error (default), warning or never."),
)
DATABASE = SOURCE + CONNECTION + SCOPE + PEERS + OUTPUT

BUDGETS = [
    Option("max_latency", "--max-latency 45m", "The p95 allowed from message to observation."),
    Option("max_silence", "--max-silence 3d", "How long a speaker may be quiet."),
]
SELECTION = [
    Option("only", "--only IDS", "Run only these checks.", TEXTS),
    Option("skip", "--skip IDS", "Leave these out.", TEXTS),
]
REVIEW_FILE = Option(
    "review_file", "--review-file FILE", "The verdicts. Default: ./honcho-audit.review.json.", PATH
)
FULL = switch("full", "--full", "Show whole texts, not excerpts.")
VERBOSE = switch("verbose", "-v, --verbose", "Also list what passed, was skipped or assumed.")
TERMS = argument("terms", "TEXT", "Any of these.", TEXTS)
SEARCH = [
    switch("substring", "--substring", "Let 0.5 match inside 10.5 or 0.55."),
    switch("regex", "--regex", "TEXT is a Postgres regular expression."),
    FULL,
    Option(
        "also",
        "--also PATH",
        "Search transcripts and notes, or GBrain's or Letta's postgresql:// URL. Repeatable.",
        TEXTS,
    ),
]
