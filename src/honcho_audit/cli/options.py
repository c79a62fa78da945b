"""Options that several commands share. Each function is only a signature."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option


def option(panel: str, *names: str, metavar: str | None = None, help: str) -> Any:
    return Option(*names, metavar=metavar, help=help, rich_help_panel=panel, show_default=False)


def connection(
    schema: Annotated[
        str | None, option("Source", metavar="NAME", help="Honcho's schema, if there are several.")
    ] = None,
    tenant: Annotated[
        str | None, option("Source", metavar="ID", help="The tenant, if there are several.")
    ] = None,
    env_file: Annotated[
        Path | None,
        option("Source", metavar="PATH", help="Honcho's .env: connection, schema and thresholds."),
    ] = None,
    honcho_config: Annotated[
        Path | None, option("Source", metavar="PATH", help="Honcho's config.toml, read likewise.")
    ] = None,
    settings: Annotated[
        Path | None, option("Source", metavar="FILE", help="Default: ./honcho-audit.toml.")
    ] = None,
    timeout: Annotated[
        str | None, option("Source", metavar="5m", help="The most that one query may take.")
    ] = None,
    show_sql: Annotated[
        bool, option("Source", "--show-sql", help="Print each statement on stderr.")
    ] = False,
) -> None: ...


def source(
    dsn: Annotated[
        str | None, option("Source", metavar="URL", help="A live Postgres. Or HONCHO_AUDIT_DSN.")
    ] = None,
    dump: Annotated[
        Path | None, option("Source", metavar="FILE", help="A pg_dump or pg_dumpall file.")
    ] = None,
    demo: Annotated[bool, option("Source", "--demo", help="Built-in sample data.")] = False,
) -> None: ...


def scope(
    workspace: Annotated[
        str | None, option("Scope", "-w", "--workspace", metavar="NAME", help="Default: all.")
    ] = None,
    session: Annotated[
        str | None, option("Scope", "-s", "--session", metavar="NAME", help="Default: all.")
    ] = None,
    peer: Annotated[
        str | None, option("Scope", "-p", "--peer", metavar="NAME", help="Default: all.")
    ] = None,
    since: Annotated[
        str | None, option("Scope", metavar="TIME", help="A date, a timestamp or an age (7d).")
    ] = None,
    until: Annotated[
        str | None, option("Scope", metavar="TIME", help="Likewise. A date includes that day.")
    ] = None,
    as_of: Annotated[
        str | None, option("Scope", metavar="TIME|latest", help='The "now" for ages.')
    ] = None,
) -> None: ...


def readers(
    readers: Annotated[
        list[str] | None,
        option(
            "Scope",
            "--reader",
            metavar="DRAWER",
            help="[WORKSPACE/]OBSERVER[:OBSERVED], as a client reads it. Repeatable.",
        ),
    ] = None,
    clients: Annotated[
        list[Path] | None,
        option(
            "Scope",
            "--client",
            metavar="PATH",
            help="Take readers from a client's file or hook. Repeatable.",
        ),
    ] = None,
) -> None: ...


def roles(
    reference: Annotated[
        str | None,
        option(
            "Scope", metavar="PEER", help="[WORKSPACE/]PEER known to be right. Default: hermes."
        ),
    ] = None,
    agents: Annotated[
        list[str] | None,
        option("Scope", "--agent", metavar="PEER", help="An agent to compare. Repeatable."),
    ] = None,
) -> None: ...


def output(
    format: Annotated[
        str | None,
        option("Output", metavar="NAME", help="table, json, markdown, csv, html, junit or github."),
    ] = None,
    json: Annotated[bool, option("Output", "--json", help="The same as --format json.")] = False,
    outputs: Annotated[
        list[str] | None,
        option(
            "Output",
            "-o",
            "--output",
            metavar="FILE",
            help="Write here instead; - is stdout. Repeatable; the suffix picks the format.",
        ),
    ] = None,
    limit: Annotated[
        int | None, option("Output", metavar="N", help="Rows per list; 0 for all.")
    ] = None,
    reveal: Annotated[
        bool, option("Output", "--reveal", help="Do not mask credentials in stored text.")
    ] = False,
    include_text: Annotated[
        bool, option("Output", "--include-text", help="Quote stored text in CI formats too.")
    ] = False,
    fail_on: Annotated[
        str | None,
        option("Output", metavar="LEVEL", help="Exit 1 on: error (default), warning or never."),
    ] = None,
) -> None: ...


def stores(
    also: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="Search transcripts, notes and other stores too. Repeatable."),
    ] = None,
) -> None: ...


def budgets(
    max_latency: Annotated[
        str | None, Option(metavar="45m", help="The p95 allowed from message to observation.")
    ] = None,
    max_silence: Annotated[
        str | None, Option(metavar="3d", help="How long a speaker may be quiet.")
    ] = None,
) -> None: ...


DATABASE = (source, connection, scope, readers, roles, output)

Substring = Annotated[bool, Option("--substring", help="Let 0.5 match inside 10.5 or 0.55.")]
Regex = Annotated[bool, Option("--regex", help="TEXT is a Postgres regular expression.")]
Full = Annotated[bool, Option("--full", help="Show whole texts, not excerpts.")]
