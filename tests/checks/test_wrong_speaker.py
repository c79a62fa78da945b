import pytest

from honcho_audit.sources.demo.builder import UNSET
from tests.examples import healthy
from tests.touching import counts_for, touched


def talk(sample, turns, noted, session="room"):
    """Each speaker's turns make one batch. An observation opens with its peer's name."""
    turns = [turn.split(": ", 1) for turn in turns]
    sample.session(session, {peer: UNSET for peer, _ in turns})
    said = [sample.say(session, peer, text) for peer, text in turns]
    batches = ([m for m in said if text.startswith(m["peer_name"])] for text in noted)
    return said, [sample.derive(b, text)[0] for b, text in zip(batches, noted, strict=True)]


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
    "after the last turn": (AGENTS[:3], CREDITED, "kofi", 2),
    "an echo": (
        ["mei: I keep bees on the roof.", "jarvis: I'll remember that you keep bees on the roof."],
        ["mei keeps bees on the roof.", "jarvis keeps bees on the roof."],
        "jarvis",
        1,
    ),
    "an echo in Korean": (
        ["mei: 부산에 살고 고양이를 키워요.", "claude: 부산에서 고양이와 사시는군요."],
        ["mei lives in Busan.", "mei has a cat.", "claude lives in Busan.", "claude has a cat."],
        "claude",
        2,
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
    "two people, in Korean": (
        ["mei: 부산에 살고 고양이를 키워요.", "kofi: 저도요."],
        ["mei lives in Busan.", "mei has a cat.", "kofi lives in Busan.", "kofi has a cat."],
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


@pytest.mark.parametrize("case", WRONG)
def test_wrong_credit(sample, findings, case):
    turns, noted, peer, count = WRONG[case]
    talk(sample, turns, noted)
    (finding,) = findings(sample, "wrong-speaker", "-p", peer)
    assert (finding["subjects"], finding["count"]) == ([peer], count)


def test_near_misses(sample, findings):
    for number, (turns, noted) in enumerate(SOUND.values()):
        talk(sample, turns, noted, f"room-{number}")
    assert [finding["quotes"] for finding in findings(sample, "wrong-speaker")] == []


def test_a_batch_that_lost_a_message_is_not_judged(sample, findings):
    said, _ = talk(sample, AGENTS, CREDITED)
    sample.tables["messages"].remove(said[0])
    assert findings(sample, "wrong-speaker") == []


def test_a_trace_names_only_what_it_touches(sample, findings, monkeypatch):
    said, noted = talk(sample, AGENTS, [*CREDITED, "kofi is on a train."])
    traces = (
        touched(observations=noted[:1]),
        touched(messages=said[2:3]),
        touched(observations=noted[2:], messages=said[3:]),
        touched(),
    )
    counts = counts_for(findings, monkeypatch, sample, "wrong-speaker", *traces)
    assert counts == [[2], [2], [], []]


def with_logs(turns):
    logs = "".join(f"\n10:{n} GET /v2/zq/{n * 7} 200" for n in range(100))
    return [turn + logs * turn.startswith(("bot", "claude", "clerk", "planner")) for turn in turns]


def test_logs_in_an_agents_turns_change_no_verdict(sample, findings):
    for number, (turns, noted) in enumerate(SOUND.values()):
        talk(sample, with_logs(turns), noted, f"room-{number}")
    talk(sample, with_logs(AGENTS), CREDITED)
    found = findings(sample, "wrong-speaker")
    assert [(finding["subjects"], finding["count"]) for finding in found] == [(["kofi"], 2)]


@pytest.mark.parametrize(
    ("reply", "noted", "count"),
    [
        *[(no, "wants", 1) for no in ("No.", "Nope", "No thanks.", "No, that's not right.")],
        ("No.", "does not want", 0),
        ("No problem.", "wants", 0),
        ("No, go ahead.", "wants", 0),
    ],
)
def test_a_refusal_is_no_agreement(findings, reply, noted, count):
    sample = healthy()
    asked = sample.say("chat", "ada", "What is left to do for the move?")
    sample.say("chat", "bot", "I will stack the spare chairs in the north attic.")
    batch = [asked, sample.say("chat", "ada", reply)]
    sample.derive(batch, f"ada {noted} the spare chairs stacked in the north attic.")
    assert len(findings(sample, "wrong-speaker")) == count
