"""Each command's help and options. What it does is in service/commands/, under the same name."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from .options import (
    BUDGETS,
    CONNECTION,
    DATABASE,
    FULL,
    NUMBER,
    OUTPUT,
    PATH,
    PATHS,
    PEERS,
    REVIEW_FILE,
    SCOPE,
    SEARCH,
    SELECTION,
    SOURCE,
    TERMS,
    TEXTS,
    VERBOSE,
    Option,
    argument,
    section,
    switch,
)

START, FIND, READ = "Start here", "Follow one fact", "See what is remembered"
GATE, REPAIR, SET_UP = "Watch health and gate CI", "Repair or keep a copy", "Check the set-up"
GROUPS = (START, FIND, READ, SET_UP, GATE, REPAIR)
_LOCATION = "A dump file, - for stdin, or a connection string."


class Command(NamedTuple):
    group: str
    help: str
    examples: Sequence[str]
    options: Sequence[Option]


COMMANDS = {
    "why": Command(
        group=START,
        help="Say which stage explains a complaint, with the evidence and one next step.\n\n"
        "It reads the rows, and whatever it finds of Honcho's log and settings, the clients' "
        "settings and their transcripts.",
        examples=[
            'audit why "it forgot which cut-off we set" --demo',
            'audit why "it asks for a model that I never set" --from ~/honcho --from ~/.hermes',
        ],
        options=[
            argument("words", "WORDS", "What it forgot or got wrong, in any language.", TEXTS),
            Option(
                "places",
                "--from PATH",
                "A log, settings or transcripts, or a folder with any of them. Repeatable.",
                PATHS,
            ),
            Option("expect", "--expect TEXT", "The right value. Repeatable.", TEXTS),
            Option("reject", "--reject TEXT", "The wrong value. Repeatable.", TEXTS),
            switch("verbose", "-v, --verbose", "Add every balance, and a digest of the install."),
            REVIEW_FILE,
            FULL,
            *DATABASE,
        ],
    ),
    "drawers": Command(
        group=READ,
        help="Count observations per drawer, and show which drawers are read.",
        examples=["audit drawers --dump honcho.dump", "audit drawers helper:sam --demo"],
        options=[
            argument("drawer", "OBSERVER[:OBSERVED]", "List this drawer."),
            Option(
                "by", "--by day|week|month", "Show growth.", Literal["day", "week", "month"] | None
            ),
            REVIEW_FILE,
            FULL,
            *DATABASE,
        ],
    ),
    "trace": Command(
        group=FIND,
        help="Follow a fact from the message to the drawers, and say where it stopped.",
        examples=['audit trace "0.72" --demo --reader sam'],
        options=[
            TERMS,
            Option("row_id", "--id ID", "Start from a message or an observation instead."),
            REVIEW_FILE,
            *SEARCH,
            *DATABASE,
        ],
    ),
    "config": Command(
        group=SET_UP,
        help="Show who observes whom, and how each agent differs from the reference.",
        examples=["audit config --demo --reference hermes --agent helper"],
        options=[REVIEW_FILE, *DATABASE],
    ),
    "memory": Command(
        group=READ,
        help="Show what Honcho believes about a peer, and which of it may be wrong.",
        examples=["audit memory sam --demo", "audit memory --since 1d -o digest.html --demo"],
        options=[
            argument("about", "PEER", "Default: every peer."),
            switch("verbose", "-v, --verbose", "Add the weak leads, and more than fits a screen."),
            REVIEW_FILE,
            FULL,
            *DATABASE,
        ],
    ),
    "review": Command(
        group=READ,
        help="Have new memory judged by you or your own model, and remember the verdicts.\n\n"
        "It prints a page of talk with the observations that were drawn from it. What was judged "
        "is not shown again, and `audit plan --reviewed` forgets what was wrong.",
        examples=["audit review sam --demo", 'audit review --since 1d --judge "claude -p"'],
        options=[
            argument("about", "PEER", "Default: every peer."),
            Option("page", "--page N", "Default: the first.", NUMBER, bounds=(1, 10**9)),
            Option(
                "judge",
                "--judge COMMAND",
                "Send each page to this command, and record its verdicts. --limit counts pages, "
                "and --timeout bounds each.",
            ),
            Option("verdicts", "--verdicts FILE", "Record a page's answer; - is stdin.", PATH),
            Option("wrong", "--wrong ID", "Record a label or id as wrong. Repeatable.", TEXTS),
            Option("fine", "--fine ID", "Likewise as fine, which dismisses its leads.", TEXTS),
            REVIEW_FILE,
            *SOURCE,
            *CONNECTION,
            *SCOPE,
            *OUTPUT,
        ],
    ),
    "check": Command(
        group=GATE,
        help="Run the whole audit.",
        examples=[
            "audit check --demo",
            "audit check --expect 48213 --wait 60s --format github -o - -o audit.xml -o audit.html",
        ],
        options=[
            switch("list_checks", "--list", "List the checks and stop."),
            Option(
                "wait",
                "--wait 60s",
                "Retry until the expected facts hold. The server needs DERIVER_FLUSH_ENABLED, or "
                "a short message waits 30 minutes.",
            ),
            Option(
                "expect",
                "--expect TEXT",
                "A fact that a reader's drawer must hold, besides those in the settings. "
                "Repeatable.",
                TEXTS,
            ),
            Option(
                "write_baseline",
                "--write-baseline FILE",
                "Accept today's findings, and exit 0.",
                PATH,
            ),
            *SELECTION,
            Option("baseline", "--baseline FILE", "Fail only on new or grown findings.", PATH),
            REVIEW_FILE,
            VERBOSE,
            *BUDGETS,
            *DATABASE,
        ],
    ),
    "pipeline": Command(
        group=GATE,
        help="Say whether storing works right now: stored, queued, derived, how fast, at what "
        "cost.",
        examples=["audit pipeline --demo --since 1d"],
        options=[VERBOSE, *BUDGETS, *DATABASE],
    ),
    "diff": Command(
        group=GATE,
        help="Say whether a fix worked: findings fixed and new, drawers that grew, changed "
        "settings.",
        examples=["audit diff before.dump after.dump"],
        options=[
            argument("before", "BEFORE", _LOCATION, str, required=True),
            argument("after", "AFTER", _LOCATION, str, required=True),
            *BUDGETS,
            *CONNECTION,
            *SCOPE,
            *PEERS,
            *OUTPUT,
        ],
    ),
    "explain": Command(
        group=GATE,
        help="Say what a check finds, what that costs, how to repair it and when it can be wrong.",
        examples=["audit explain split-drawer"],
        options=[argument("check_id", "ID", "A check's id.", str, required=True), *OUTPUT],
    ),
    "clients": Command(
        group=SET_UP,
        help="Show what each client writes and reads. Works without a database.",
        examples=["audit clients", "audit clients ~/.claude/settings.json --dump honcho.dump"],
        options=[
            argument(
                "paths",
                "PATH",
                "Client files, hook scripts, or Honcho's .env, config.toml or Compose file. "
                "Default: their usual places.",
                PATHS,
            ),
            *DATABASE,
        ],
    ),
    "recall": Command(
        group=FIND,
        help="Ask a running Honcho, and name the stage that failed. This costs model tokens.\n\n"
        "The API key is taken from HONCHO_API_KEY. Without --expect or --reject, the answer and "
        "what was retrieved are shown and not judged.\n\n"
        "--replay is free: it shows from the stored vectors which sessions' memory crosses into "
        "which.",
        examples=[
            'audit recall "Which cut-off?" --expect 0.72 --reader helper --url '
            "http://127.0.0.1:8000",
            "audit recall --replay --reader helper:sam",
        ],
        options=[
            argument("question", "QUESTION", "Default: each [[question]] in the settings file."),
            Option("url", "--url URL", "Or HONCHO_BASE_URL."),
            Option("http_timeout", "--http-timeout 2m", "How long to wait for each call."),
            switch("dry_run", "--dry-run", "Count the calls and make none."),
            switch(
                "replay",
                "--replay",
                "Replay the newest stored prompts (--limit, 50). Calls nothing.",
            ),
            Option(
                "places",
                "--from PATH",
                "With --replay, transcripts that tell a session's projects apart. Repeatable.",
                PATHS,
            ),
            Option("expect", "--expect TEXT", "The answer has one of these. Repeatable.", TEXTS),
            Option("reject", "--reject TEXT", "It has none of these. Repeatable.", TEXTS),
            Option(
                "levels", "--level LEVEL", "minimal, low, medium, high or max. Repeatable.", TEXTS
            ),
            Option("repeat", "--repeat N", "Times to ask at each level.", NUMBER),
            Option("deadline", "--deadline 4s", "A later answer fails."),
            FULL,
            *DATABASE,
        ],
    ),
    "plan": Command(
        group=REPAIR,
        help="Print a script of Honcho API calls that repairs, forgets or corrects. Applies "
        "nothing.",
        examples=[
            "audit plan --demo -o repair.sh",
            'audit plan --demo --forget 0.72 --remember "The cut-off is 0.8." -o correct.sh',
        ],
        options=[
            Option(
                "forget",
                "--forget TEXT",
                "Instead, remove the observations and card lines that have this text. Repeatable.",
                TEXTS,
            ),
            Option(
                "forget_id",
                "--forget-id ID",
                "Likewise for an observation and its copies, or for a row's credential. "
                "Repeatable.",
                TEXTS,
            ),
            switch("reviewed", "--reviewed", "Likewise for what was judged wrong or outdated."),
            Option(
                "remember",
                "--remember TEXT",
                "First write this, the right fact, to each drawer and card that loses a row.",
            ),
            Option("keep", "--keep ID", "Spare this row and its copies. Repeatable.", TEXTS),
            REVIEW_FILE,
            *SELECTION,
            *BUDGETS,
            FULL,
            *DATABASE,
        ],
    ),
    "capture": Command(
        group=SET_UP,
        help="Find turns that never reached Honcho, or arrived cut, twice or under the wrong peer.",
        examples=["audit capture ~/.claude/projects ~/.hermes/state.db --since 7d"],
        options=[
            argument(
                "paths",
                "PATH",
                "Of Claude Code, Codex, Hermes, Letta Code, OpenClaw or OpenCode.",
                list[Path],
                required=True,
            ),
            switch("injected", "--injected", "Show what hooks injected."),
            FULL,
            *SOURCE,
            *CONNECTION,
            *SCOPE,
            *section(
                "Scope",
                Option(
                    "clients",
                    "--client PATH",
                    "A file that may turn saving off. Repeatable.",
                    PATHS,
                ),
            ),
            *OUTPUT,
        ],
    ),
    "export": Command(
        group=REPAIR,
        help="Write each drawer as a plain file, to read, search and keep in git.",
        examples=["audit export memory --format org --demo"],
        options=[
            argument("folder", "DIR", "The folder to write to.", Path, required=True),
            Option(
                "form",
                "--format NAME",
                "The files' format: markdown (default), org or jsonl.",
                Literal["markdown", "org", "jsonl"],
                default="markdown",
            ),
            switch("json", "--json", "Print the summary as JSON."),
            switch("reveal", "--reveal", "Do not mask secrets."),
            *SOURCE,
            *CONNECTION,
            *SCOPE,
        ],
    ),
    "grep": Command(
        group=FIND,
        help="Search the original messages.",
        examples=['audit grep "0.72" -C 1 --in all --demo'],
        options=[
            TERMS,
            Option(
                "context",
                "-C, --context N",
                "Neighbouring turns.",
                int,
                default=0,
                bounds=(0, 1000),
            ),
            Option(
                "within", "--in KINDS", "Also search observations, summaries, cards or all.", TEXTS
            ),
            *SEARCH,
            *DATABASE,
        ],
    ),
    "messages": Command(
        group=READ,
        help="Read the newest messages, a session or a day.",
        examples=["audit messages --demo -s editor --day 2026-03-10"],
        options=[Option("day", "--day DATE", "One day in UTC."), FULL, *DATABASE],
    ),
    "demo": Command(
        group=START,
        help="Run why, drawers, trace and config on sample data. Needs no set-up.",
        examples=["audit demo"],
        options=[],
    ),
    "skill": Command(
        group=SET_UP,
        help="Print the skill that lets your agent run the audit, or install it.",
        examples=["audit skill", "audit skill ~/.claude/skills"],
        options=[argument("folder", "FOLDER", "Write FOLDER/honcho-audit/SKILL.md.", PATH)],
    ),
    "init": Command(
        group=GATE,
        help="Write a commented honcho-audit.toml from the database and the clients on this "
        "machine.",
        examples=["audit init --demo"],
        options=[
            Option(
                "path",
                "-o, --output FILE",
                "Where to write; - prints it.",
                Path,
                default=Path("honcho-audit.toml"),
            ),
            switch("force", "--force", "Replace the file if it exists."),
            *SOURCE,
            *CONNECTION,
            *SCOPE,
            *PEERS,
        ],
    ),
}
