"""Arguments and options as Typer takes them, and the options that several commands share."""

from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

TEXT, TEXTS = str | None, list[str] | None
PATH, PATHS = Path | None, list[Path] | None
NUMBER = int | None


def option(
    name: str, usage: str, help: str, kind: Any = TEXT, *, default: Any = None, **details: Any
) -> Parameter:
    """`usage` is its flags, then a word for its value."""
    flags = [word for word in usage.split() if word.startswith("-")]
    metavar = "".join(usage.split()[len(flags) :]) or None
    annotation = Annotated[kind, Option(*flags, metavar=metavar, help=help, **details)]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def switch(name: str, flags: str, help: str) -> Parameter:
    return option(name, flags, help, bool, default=False)


def argument(
    name: str, metavar: str | None, help: str, kind: Any = TEXT, *, required: bool = False
) -> Parameter:
    annotation = Annotated[kind, Argument(metavar=metavar, help=help)]
    default = Parameter.empty if required else None
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def panel(title: str, *options: Parameter) -> list[Parameter]:
    """Puts them under a heading of their own in --help."""
    for parameter in options:
        parameter.annotation.__metadata__[0].rich_help_panel = title
    return list(options)


SOURCE = panel(
    "Source",
    option("dsn", "--dsn URL", "A live Postgres. Or HONCHO_AUDIT_DSN."),
    option("dump", "--dump FILE", "From pg_dump or pg_dumpall; - is stdin.", PATH),
    switch("demo", "--demo", "Built-in sample data."),
)
CONNECTION = panel(
    "Source",
    option("schema", "--schema NAME", "Honcho's schema, if there are several."),
    option("tenant", "--tenant ID", "The tenant, if there are several."),
    option(
        "env_file", "--env-file PATH", "Honcho's .env: connection, schema and thresholds.", PATH
    ),
    option("honcho_config", "--honcho-config PATH", "Honcho's config.toml, read likewise.", PATH),
    option("settings", "--settings FILE", "Default: ./honcho-audit.toml.", PATH),
    option("timeout", "--timeout 5m", "The most that one query, or our own work, may take."),
    switch("show_sql", "--show-sql", "Print each statement on stderr."),
)
SCOPE = panel(
    "Scope",
    option("workspace", "-w --workspace NAME", "Default: all."),
    option("session", "-s --session NAME", "Default: all."),
    option("peer", "-p --peer NAME", "Default: all."),
    option("since", "--since TIME", "A date, a timestamp or an age (7d)."),
    option("until", "--until TIME", "Likewise. A date includes that day."),
    option("as_of", "--as-of TIME|latest", 'The "now" for ages.'),
)
PEERS = panel(
    "Scope",
    option(
        "readers",
        "--reader DRAWER",
        "[WORKSPACE/]OBSERVER[:OBSERVED] that a client reads. Repeatable.",
        TEXTS,
    ),
    option(
        "clients", "--client PATH", "Take readers from a client's file or hook. Repeatable.", PATHS
    ),
    option(
        "logs",
        "--log FILE",
        "Take readers and cost from Honcho's log; - is stdin. Repeatable.",
        PATHS,
    ),
    option("reference", "--reference PEER", "[WORKSPACE/]PEER known to be right. Default: hermes."),
    option("agents", "--agent PEER", "An agent to compare. Repeatable.", TEXTS),
)
OUTPUT = panel(
    "Output",
    option("format", "--format NAME", "table, json, markdown, csv, html, junit or github."),
    switch("json", "--json", "The same as --format json."),
    option(
        "outputs",
        "-o --output FILE",
        "Write here; - is stdout. Repeatable; a suffix picks the format.",
        TEXTS,
    ),
    option("limit", "--limit N", "Rows per list; 0 for all.", NUMBER),
    switch("reveal", "--reveal", "Do not mask credentials in stored text."),
    switch("include_text", "--include-text", "Quote stored text in CI formats too."),
    option("fail_on", "--fail-on LEVEL", "Exit 1 on: error (default), warning or never."),
)
DATABASE = SOURCE + CONNECTION + SCOPE + PEERS + OUTPUT

BUDGETS = [
    option("max_latency", "--max-latency 45m", "The p95 allowed from message to observation."),
    option("max_silence", "--max-silence 3d", "How long a speaker may be quiet."),
]
SELECTION = [
    option("only", "--only IDS", "Run only these checks.", TEXTS),
    option("skip", "--skip IDS", "Leave these out.", TEXTS),
]
FULL = switch("full", "--full", "Show whole texts, not excerpts.")
VERBOSE = switch("verbose", "-v --verbose", "Also list what passed, was skipped or assumed.")
TERMS = argument("terms", "TEXT", "Any of these.", TEXTS)
SEARCH = [
    switch("substring", "--substring", "Let 0.5 match inside 10.5 or 0.55."),
    switch("regex", "--regex", "TEXT is a Postgres regular expression."),
    FULL,
    option(
        "also",
        "--also PATH",
        "Search transcripts and notes, or GBrain's postgresql:// URL. Repeatable.",
        TEXTS,
    ),
]
