"""Options that several commands share. Their values go to the settings."""

from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Group = list[Parameter]
_TYPES = {"": bool, "N": int | None, "FILE": Path | None, "PATH": Path | None}
_LISTS = {
    **dict.fromkeys(("readers", "agents", "outputs", "only", "skip"), list[str] | None),
    **dict.fromkeys(("expect", "reject", "levels", "also"), list[str] | None),
    **dict.fromkeys(("clients", "logs"), list[Path] | None),
}


def group(panel: str | None, **options: tuple[str, str]) -> Group:
    """Each option is its flags with any metavar, then its help."""

    def parameter(name: str, usage: str, help: str) -> Parameter:
        flags = [word for word in usage.split() if word.startswith("-")]
        metavar = "".join(usage.split()[len(flags) :])
        kind: Any = _LISTS.get(name) or _TYPES.get(metavar, str | None)
        option = Option(*flags, metavar=metavar, help=help, rich_help_panel=panel)
        default, annotation = None if metavar else False, Annotated[kind, option]
        return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)

    return [parameter(name, *described) for name, described in options.items()]


SOURCE = group(
    "Source",
    dsn=("--dsn URL", "A live Postgres. Or HONCHO_AUDIT_DSN."),
    dump=("--dump FILE", "From pg_dump or pg_dumpall; - is stdin."),
    demo=("--demo", "Built-in sample data."),
)
CONNECTION = group(
    "Source",
    schema=("--schema NAME", "Honcho's schema, if there are several."),
    tenant=("--tenant ID", "The tenant, if there are several."),
    env_file=("--env-file PATH", "Honcho's .env: connection, schema and thresholds."),
    honcho_config=("--honcho-config PATH", "Honcho's config.toml, read likewise."),
    settings=("--settings FILE", "Default: ./honcho-audit.toml."),
    timeout=("--timeout 5m", "The most that one query, or our own work, may take."),
    show_sql=("--show-sql", "Print each statement on stderr."),
)
SCOPE = group(
    "Scope",
    workspace=("-w --workspace NAME", "Default: all."),
    session=("-s --session NAME", "Default: all."),
    peer=("-p --peer NAME", "Default: all."),
    since=("--since TIME", "A date, a timestamp or an age (7d)."),
    until=("--until TIME", "Likewise. A date includes that day."),
    as_of=("--as-of TIME|latest", 'The "now" for ages.'),
)
PEERS = group(
    "Scope",
    readers=("--reader DRAWER", "[WORKSPACE/]OBSERVER[:OBSERVED] that a client reads. Repeatable."),
    clients=("--client PATH", "Take readers from a client's file or hook. Repeatable."),
    logs=("--log FILE", "Take readers and cost from Honcho's log; - is stdin. Repeatable."),
    reference=("--reference PEER", "[WORKSPACE/]PEER known to be right. Default: hermes."),
    agents=("--agent PEER", "An agent to compare. Repeatable."),
)
OUTPUT = group(
    "Output",
    format=("--format NAME", "table, json, markdown, csv, html, junit or github."),
    json=("--json", "The same as --format json."),
    outputs=("-o --output FILE", "Write here; - is stdout. Repeatable; a suffix picks the format."),
    limit=("--limit N", "Rows per list; 0 for all."),
    reveal=("--reveal", "Do not mask credentials in stored text."),
    include_text=("--include-text", "Quote stored text in CI formats too."),
    fail_on=("--fail-on LEVEL", "Exit 1 on: error (default), warning or never."),
)
BUDGETS = group(
    None,
    max_latency=("--max-latency 45m", "The p95 allowed from message to observation."),
    max_silence=("--max-silence 3d", "How long a speaker may be quiet."),
)
SELECTION = group(
    None, only=("--only IDS", "Run only these checks."), skip=("--skip IDS", "Leave these out.")
)
FULL = group(None, full=("--full", "Show whole texts, not excerpts."))
VERBOSE = group(None, verbose=("-v --verbose", "Also list what passed, was skipped or assumed."))
ALSO = group(
    None,
    also=(
        "--also PATH",
        "Search transcripts and notes, or GBrain's postgresql:// URL. Repeatable.",
    ),
)
DATABASE = SOURCE + CONNECTION + SCOPE + PEERS + OUTPUT

Terms = Annotated[list[str] | None, Argument(metavar="TEXT", help="Any of these.")]
Substring = Annotated[bool, Option("--substring", help="Let 0.5 match inside 10.5 or 0.55.")]
Regex = Annotated[bool, Option("--regex", help="TEXT is a Postgres regular expression.")]
