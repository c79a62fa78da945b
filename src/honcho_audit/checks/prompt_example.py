from ..analysis import Audit
from ..analysis.rows import Touched
from ..findings import Check, Found, rows_named
from ..records import Record, by_workspace, grouped
from ..states import Severity, Stage
from ..text import byte_hints, counted

CHECK = Check(
    "prompt-example",
    42,
    Stage.DERIVER,
    Severity.WARNING,
    heuristic=True,
    also_in=["trace"],
    expects="the deriver's own examples are not stored",
)
_NEW_YORK = r"nyc|new york|\mny\M|manhattan|brooklyn|queens|bronx|harlem|nueva york|뉴욕|纽约|нью"
_DOG = (
    r"dog|pup|\mpet|\mvet|walk|leash|bark|hound|terrier|retriever|beagle|poodle|collie|spaniel"
    r"|corgi|husky|shepherd|labrador|hund|chien|perr[oa]|cane\M|cachorro|강아지|반려견|犬|狗|собак"
)
# The claim, and the words that would make it true.
EXAMPLES = {
    r"\m25 years old|^\W*(?:\w+: )*age:? 25\M": r"\m25|twenty.?five|스물 ?다섯|\mborn\M",
    r"birthday\D{1,12}june 21": r"june|6월|\m21|birthday|생일",
    r"\mhas a dog\W*$": _DOG,
    r"\m(?:lives|lived|dog) in nyc": _NEW_YORK,
    "completed high school or equivalent": "school|college|universit|degree|graduat|학교|대학",
    "job interview at the pharmacy": "pharmac|interview|약국|면접",
    r"^alice\M": "alice|앨리스",
}
# A byte search is quickest for text that starts with a rare letter.
_HINTS = ("25 years", "une 21", "as a dog", "NYC", "quivalent", "pharmacy")


class Echo(Record):
    workspace: str
    observed: str
    place: str
    id: str
    content: str
    example: int
    in_latin_script: bool


def find(audit: Audit) -> Found:
    return _findings(audit, None)


def touching(audit: Audit, rows: Touched) -> Found:
    if ids := [row.id for row in rows.observations]:
        yield from _findings(audit, ids)


def _findings(audit: Audit, ids: list[str] | None) -> Found:
    echoes = audit.db.stream(
        "checks/prompt_example",
        Echo,
        ids=ids,
        claims=list(EXAMPLES),
        grounds=list(EXAMPLES.values()),
        hints=[b"_lice %", *byte_hints(_HINTS)],
        input_tokens=audit.settings.thresholds.batch_input_tokens,
    )
    for workspace, every in by_workspace(echoes).items():
        claims = {
            peer: (rows, len({row.content for row in rows}))
            for peer, rows in grouped(every, lambda row: row.observed).items()
            if len({row.example for row in rows}) > 1 or any(row.in_latin_script for row in rows)
        }
        for peer, (rows, count) in claims.items():
            yield CHECK.finding(
                workspace,
                [peer],
                f"The deriver prompt's examples show in {counted(count, 'claim')} about {peer}, "
                "with nothing like them in the messages.",
                count,
                rows=[(row.place, row.id) for row in rows],
                quotes=[row.content for row in rows],
                extent=rows_named(
                    row.id if row.place else f"{row.id} {row.example}" for row in rows
                ),
                doubted_observations=[row.id for row in rows if row.place],
                more=["drawers", peer],
            )
