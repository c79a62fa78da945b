"""The commands that describe a database. Views are imported late, to keep --help quick."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from honcho_audit.cli.command import command
from honcho_audit.cli.options import DATABASE, Full, Regex, Substring, stores
from honcho_audit.errors import UsageError, one_of

if TYPE_CHECKING:
    from honcho_audit.cli.run import Run

FIND = "Find where memory went"
READ = "Read what is stored"
START = "Get started"
_SEARCHING = (stores, *DATABASE)
Terms = Annotated[
    list[str] | None, Argument(metavar="TEXT", help="Any of these.", show_default=False)
]


@command(FIND, "audit drawers --dump honcho.dump", "audit drawers helper:sam --demo")
def drawers(
    run: "Run",
    drawer: Annotated[
        str | None,
        Argument(metavar="OBSERVER[:OBSERVED]", help="List this drawer.", show_default=False),
    ] = None,
    by: Annotated[
        Literal["day", "week", "month"] | None, Option(help="Show growth.", show_default=False)
    ] = None,
    full: Full = False,
) -> int:
    """Count observations per drawer, and show which drawers are read."""
    from honcho_audit.honcho.drawer import Reader
    from honcho_audit.views.drawer_detail import contents_report, growth_report
    from honcho_audit.views.drawers import drawers_report

    name = None if drawer is None else Reader.parse(drawer)
    if by:
        return run.show(lambda audit: growth_report(audit, by, name))
    if name:
        return run.show(lambda audit: contents_report(audit, name, full=full))
    return run.show(drawers_report)


@command(FIND, 'audit trace "0.72" --demo --reader sam', shared=_SEARCHING)
def trace(
    run: "Run",
    terms: Terms = None,
    row_id: Annotated[
        str | None,
        Option("--id", metavar="ID", help="Start from a message or an observation instead."),
    ] = None,
    substring: Substring = False,
    regex: Regex = False,
    full: Full = False,
) -> int:
    """Follow a fact from the message to the drawers, and say where it stopped."""
    from honcho_audit.text.matching import Needle
    from honcho_audit.views.trace import id_trace_report, text_trace_report

    if row_id is not None:
        if terms or run.flags["also"] or not row_id.strip():
            raise UsageError(
                "--id takes one id, and no search text or --also.", "Give one or the other."
            )
        return run.show(lambda audit: id_trace_report(audit, row_id.strip(), full=full))
    needle = Needle.of(terms or (), substring=substring, regex=regex)
    return run.show(lambda audit: text_trace_report(audit, needle, full=full))


@command(FIND, "audit config --demo --reference hermes --agent helper")
def config(run: "Run") -> int:
    """Show who observes whom, and how each agent differs from the reference."""
    from honcho_audit.views.config import config_report

    return run.show(config_report)


@command(READ, 'audit grep "0.72" -C 1 --in all --demo', shared=_SEARCHING)
def grep(
    run: "Run",
    terms: Terms = None,
    context: Annotated[
        int, Option("-C", "--context", min=0, max=1000, metavar="N", help="Neighbouring turns.")
    ] = 0,
    within: Annotated[
        list[str] | None,
        Option("--in", metavar="KINDS", help="Also search observations, summaries, cards or all."),
    ] = None,
    substring: Substring = False,
    regex: Regex = False,
    full: Full = False,
) -> int:
    """Search the original messages."""
    from honcho_audit.text.matching import Needle
    from honcho_audit.views.common import NOUNS
    from honcho_audit.views.grep import grep_report

    needle = Needle.of(terms or (), substring=substring, regex=regex)
    names = [name.strip() for names in within or () for name in names.split(",")]
    wanted = {"messages", *(one_of(name, [*NOUNS, "all"], "--in") for name in names)}
    kinds = [kind for kind in NOUNS if wanted & {kind, "all"}]
    return run.show(lambda audit: grep_report(audit, needle, kinds, context=context, full=full))


@command(READ, "audit messages --demo -s editor --day 2026-03-10")
def messages(
    run: "Run",
    day: Annotated[
        str | None, Option(metavar="DATE", help="One day in UTC.", show_default=False)
    ] = None,
    full: Full = False,
) -> int:
    """Read the newest messages, a session or a day."""
    from honcho_audit.text.times import parse_day
    from honcho_audit.views.grep import messages_report

    if day is not None:
        if run.flags["since"] or run.flags["until"]:
            raise UsageError("--day sets both --since and --until.", "Give one or the other.")
        run.flags["since"] = run.flags["until"] = parse_day(day, "--day").isoformat()
    return run.show(lambda audit: messages_report(audit, full=full))


@command(START, "audit demo", shared=())
def demo(run: "Run") -> int:
    """Run drawers, trace and config on sample data. Needs no set-up."""
    from honcho_audit.cli.output import write_stdout
    from honcho_audit.cli.run import View
    from honcho_audit.demo.story import FACT
    from honcho_audit.settings.model import DemoSource, Settings
    from honcho_audit.text.matching import Needle
    from honcho_audit.views.config import config_report
    from honcho_audit.views.drawers import drawers_report
    from honcho_audit.views.trace import text_trace_report

    # The user's own settings and environment describe another database.
    run.settings = Settings(DemoSource())
    views: dict[str, View] = {
        "drawers": drawers_report,
        f'trace "{FACT}"': lambda audit: text_trace_report(audit, Needle.of([FACT]), full=False),
        "config": config_report,
    }
    with run.database() as database:
        reports = {words: run.report(database, view) for words, view in views.items()}
    for words, report in reports.items():
        write_stdout(f"$ audit {words} --demo\n")
        run.finish(report)
        write_stdout("\n")
    write_stdout("Now try your own: audit drawers --dsn postgresql://USER@HOST/DATABASE\n")
    return 3 if any(report.errored for report in reports.values()) else 0
