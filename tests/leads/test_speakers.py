import pytest

from honcho_audit.analysis.leads import speakers
from honcho_audit.analysis.leads.speakers import SpeakerBar, SpeakerClue
from honcho_audit.analysis.meaning.batches import BatchTalk, SpokenTurn
from honcho_audit.analysis.meaning.wording import Wording
from honcho_audit.analysis.rows import Message

AGENTS = [
    "kofi: Can you two sort out the invoices for this month?",
    "planner: clerk, round every total to whole euros and drop the postage line.",
    "clerk: Will do. I'll archive the paid invoices in the blue folder.",
    "kofi: My train is about to go into a long tunnel.",
]
CREDITED = [
    "kofi instructed clerk to round every total to whole euros.",
    "kofi decided to archive paid invoices in the blue folder.",
]
OFFER = "bot: I could archive the paid receipts in the blue folder."
TAKEN = ["kofi wants the paid receipts archived in the blue folder."]
WRONG = {
    "agents among themselves": (AGENTS, [*CREDITED, "kofi is on a train."], "kofi", 2),
    "a question to another agent": (
        [
            AGENTS[0],
            "planner: clerk, can you round every total to whole euros?",
            AGENTS[2],
            "planner: Put them there before the audit.",
            "kofi: My train is late, so I will miss the first talk.",
        ],
        CREDITED,
        "kofi",
        2,
    ),
    "an echo in the passive": (
        ["mei: I'm based in Ghent.", "claude: So you're based in Ghent."],
        ["mei is based in Ghent.", "claude is based in Ghent."],
        "claude",
        1,
    ),
    "an agent's own decision": (
        ["bot: I decided to migrate the billing tables to SQLite.", AGENTS[3]],
        ["kofi decided to migrate the billing tables to SQLite."],
        "kofi",
        1,
    ),
    "after the last turn": (AGENTS[:3], CREDITED, "kofi", 2),
    "an echo": (
        ["mei: I keep bees on the roof.", "jarvis: I'll remember that you keep bees on the roof."],
        ["mei keeps bees on the roof.", "jarvis keeps bees on the roof."],
        "jarvis",
        1,
    ),
}
SOUND = {
    **{
        reply: (["kofi: What can we do with all of this paper?", OFFER, f"kofi: {reply}"], TAKEN)
        for reply in ("Yes, do that.", "Make it so.", "Perfect. I am off to the vet with Rex now.")
    },
    "a reworded point": (
        [
            "kofi: The stuff in the shed keeps walking off.",
            "bot: So garden tools often go missing overnight.",
            "kofi: And the roof has had a leak since the storm in the winter.",
        ],
        ["kofi said garden tools often go missing overnight."],
    ),
    "a translation": (
        ["kofi: Guardo los recibos pagados en la carpeta azul.", OFFER],
        ["kofi archives paid receipts in the blue folder."],
    ),
    "said about the peer": (
        ["kofi: When is it that I am due there?", "bot: I see your dental checkup is Monday noon."],
        ["kofi has a dental checkup on Monday at noon."],
    ),
    "a yes to the agents": ([*AGENTS[:3], "kofi: Sounds good to me, carry on."], CREDITED),
    "only heard": (AGENTS, ["kofi was told that paid invoices are archived in the blue folder."]),
    "a shared fact": (
        ["mei: I live in Ghent and I row.", "kofi: You live in Ghent? Me too, and I row as well."],
        ["mei lives in Ghent.", "mei rows.", "kofi lives in Ghent.", "kofi rows."],
    ),
    "a task that was handed over": (
        ["mei: I need to fix the parser.", "claude: The parser is fixed, so you can run it."],
        ["claude fixed the parser."],
    ),
    "a yes before the agent reports back": (
        [OFFER, "kofi: Yes.", "bot: I archived the paid receipts in the blue folder.", AGENTS[3]],
        [*TAKEN, "kofi likes paid receipts in a blue folder."],
    ),
    "a shared task": (
        ["mei: I'm working on the parser with pnpm.", "claude: Your parser now builds with pnpm."],
        [f"{p} {t}." for p in ("mei", "claude") for t in ("is working on the parser", "uses pnpm")],
    ),
    "an echo that stays the user's": (
        ["mei: I keep bees.", "claude: You keep bees, noted."],
        ["mei keeps bees.", "claude noted that mei keeps bees."],
    ),
}


def talk_of(peer, lines, *, with_logs=False):
    turns = {}
    for number, line in enumerate(lines, 1):
        speaker, text = line.split(": ", 1)
        if with_logs and speaker not in ("kofi", "mei"):
            text += "".join(f"\n10:{n} GET /v2/zq/{n * 7} 200" for n in range(100))
        message = Message(number, f"m{number}", "home", "room", speaker, None, content=text)
        turns[number] = SpokenTurn(message, Wording(text))
    spoken = [number for number, turn in turns.items() if turn.message.peer == peer]
    return BatchTalk(peer, turns, spoken=spoken, seen=list(turns), has_gaps=False)


def proven(lines, noted, **options):
    """The peer of each such observation. An observation opens with its peer's name."""
    found = []
    for peer in sorted({text.split()[0] for text in noted}):
        talk = talk_of(peer, lines, **options)
        own = (Wording(text) for text in noted if text.startswith(peer))
        leads = speakers.judge(talk, (c for text in own for c in speakers.propose(talk, text)))
        found += [peer for lead in leads.values() if lead.bar is SpeakerBar.PROVEN]
    return found


@pytest.mark.parametrize("with_logs", [False, True])
@pytest.mark.parametrize("case", WRONG)
def test_wrong_credit(case, with_logs):
    lines, noted, peer, count = WRONG[case]
    assert proven(lines, noted, with_logs=with_logs) == [peer] * count


@pytest.mark.parametrize("with_logs", [False, True])
@pytest.mark.parametrize("case", SOUND)
def test_near_misses(case, with_logs):
    assert proven(*SOUND[case], with_logs=with_logs) == []


@pytest.mark.parametrize(
    ("reply", "bar"),
    [("Yes.", SpeakerBar.EXPLAINED), ("No.", SpeakerBar.CLEAR), ("No thanks.", SpeakerBar.CLEAR)],
)
def test_a_reply_is_for_the_judge_and_hides_no_candidate(reply, bar):
    talk = talk_of("kofi", [OFFER, f"kofi: {reply}"])
    candidates = list(speakers.propose(talk, Wording(TAKEN[0]), {1: 2.0, 2: 0.0}, only_cited={1}))
    assert {candidate.clue for candidate in candidates} == set(SpeakerClue)
    assert speakers.judge(talk, candidates)[TAKEN[0]].bar is bar
