import threading
from dataclasses import dataclass, field

import httpx
import pytest

from honcho_audit.analysis.recall.stages import looks_cut_off
from honcho_audit.honcho.retrieval import Conclusion, conclusions_in
from honcho_audit.sources import honcho_api
from tests.loopback import serving

KEY = "plainkeywithoutashape"
DERIVED = ("deductive", "inductive", "contradiction")


@dataclass
class StandIn:
    """Serves the sample's rows as Honcho does. The earlier a row was added, the nearer it is."""

    rows: list
    calls: list = field(default_factory=list)
    far: set = field(default_factory=set)
    """Texts that come last in every search."""
    embeds: bool = True
    falls_back: bool = False
    """Without an embedding, 3.0.12 returns nothing, and later releases the newest rows."""
    peer_key: bool = False
    has_evidence: bool = False
    also_read: list = field(default_factory=list)
    messages_read: list = field(default_factory=list)

    def chat(self, _):
        return 200, "It is 0.72."

    def respond(self, path, body, headers):
        self.calls.append((path, body, headers["Authorization"]))
        *_, peer, name = path.split("/")
        if self.peer_key and (name == "query" or "scope" in body):
            return 401, {}
        if name == "query":
            by = body["filters"]
            rows = self.drawer(by["observer"], by["observed"])
            found = self.nearest(rows, body["top_k"], by["level"]["in"])
            return (200, listing(found)) if self.embeds else (500, {})
        if peer.startswith("scope."):
            return 422, {}
        observer = f"scope.{body['scope']}" if "scope" in body else peer
        rows = self.drawer(observer, body.get("target", peer))
        if name == "representation":
            return 200, {"representation": markdown(self.representation(rows, body))}
        status, content = self.chat(body)
        if not (self.has_evidence and body.get("include_evidence")):
            return status, {"content": content}
        most = 10 if body["reasoning_level"] == "minimal" else 25
        read = self.nearest(rows, most, ["explicit"]) + self.nearest(rows, most, DERIVED)
        messages = [{"id": message["public_id"]} for message in self.messages_read]
        evidence = {"conclusions": listing(read + self.also_read), "messages": messages}
        return status, {"content": content, "evidence": evidence}

    def drawer(self, observer, observed):
        return [r for r in self.rows if (r["observer"], r["observed"]) == (observer, observed)]

    def nearest(self, rows, most, levels=("explicit", *DERIVED)):
        rows = [row for row in rows if row["level"] in levels and self.embeds]
        return sorted(rows, key=lambda row: row["content"] in self.far)[:most]

    def representation(self, rows, body):
        total = body.get("max_conclusions", 100)
        searched = body.get("search_top_k", total // 3) * (self.embeds or not self.falls_back)
        found = self.nearest(rows, searched) + rows[::-1][: total - searched]
        return [row for row in rows if row in found]


def listing(rows):
    return [{key: row[key] for key in ("id", "content", "level")} for row in rows]


def markdown(rows):
    lines = []
    for level in ("explicit", "deductive"):
        if of_level := [row for row in rows if row["level"] == level]:
            lines += [f"## {level.title()} Observations", ""]
        for row in of_level:
            lines.append(f"[{row['created_at']:%Y-%m-%d %H:%M:%S}] {row['content']}")
            if premises := row["internal_metadata"].get("premises"):
                lines += ["   Premises:", *(f"   - {premise}" for premise in premises), ""]
    return "\n".join(lines)


@pytest.fixture
def honcho(monkeypatch, sample):
    for value in ("0.65", "0.72"):
        sample.derive([sample.say("chat", "ada", f"Use {value}.")], f"ada uses {value}.", "bot")
    fake = StandIn(sample.tables["documents"])
    with serving(fake.respond) as url:
        monkeypatch.setenv("HONCHO_BASE_URL", url)
        monkeypatch.setenv("HONCHO_API_KEY", KEY)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield fake


@pytest.fixture
def fill(sample):
    """Adds rows to bot's memory of ada, and returns the last."""

    def add(count, text="ada has a habit", **columns):
        for number in range(count):
            sample.wait(seconds=1)
            row = sample.note("bot", "ada", f"{text}, {'i' * number}.", **columns)
        return row

    return add


@pytest.fixture
def ask(audit, sample, honcho):
    def run(*arguments, expect="0.72", reader="bot:ada", json=True):
        flags = [*(["--expect", expect] if expect else []), *(["--json"] if json else [])]
        return audit(sample, "recall", "Which?", "--reader", reader, *flags, *arguments)

    return run


def judged(result):
    """Each answer's stage, retrieval and evidence."""
    answers = result.json["questions"][0]["answers"]
    return [(row["stage"], row["retrieval"], row["evidence"]) for row in answers]


def test_the_routes_and_the_count_of_calls(ask, honcho, fill):
    fill(30)
    result = ask()
    assert (result.code, result.json["stage"]) == (0, "ok")
    assert "Making 2 calls" in result.err
    peer, chat = "/v3/workspaces/home/peers/bot", {"query": "Which?", "reasoning_level": "low"}
    search = {"search_query": "Which?", "search_top_k": 25, "max_conclusions": 25}
    chat |= {"stream": False, "include_evidence": True}
    assert honcho.calls == [
        (f"{peer}/representation", search | {"target": "ada"}, f"Bearer {KEY}"),
        (f"{peer}/chat", chat | {"target": "ada"}, f"Bearer {KEY}"),
    ]
    assert result.json["calls"] == {"representation": 1, "chat": 1, "follow_ups": 0}


@pytest.mark.parametrize(
    ("options", "retrieved", "answer", "stage"),
    [
        ({"expect": "0.99"}, True, "No idea.", "never_stored"),
        ({"reader": "bot"}, False, "No idea.", "wrong_drawer"),
        ({}, False, "No idea.", "not_retrieved"),
        ({}, True, "It is 10.72.", "wrong_answer"),
        ({}, True, None, "wrong_answer"),
        ({}, True, "It is 0.65.", "older_value"),
        ({}, True, "0.72, or maybe a half.", "older_value"),
    ],
)
def test_the_stage_that_failed(ask, honcho, fill, options, retrieved, answer, stage):
    fill(30)
    honcho.far = set() if retrieved else {"ada uses 0.72."}
    honcho.chat = lambda _: (200, answer)
    result = ask("--reject", "a half", **options)
    assert (result.code, result.json["stage"]) == (1, stage)


@pytest.mark.parametrize("evidence", ["search", "chat"])
@pytest.mark.slow
def test_a_new_row_that_chat_never_saw_is_not_retrieved(ask, honcho, fill, evidence):
    fill(320)
    fill(1, "ada likes spelt")
    honcho.has_evidence = evidence == "chat"
    result = ask(expect="spelt")
    assert judged(result) == [("not_retrieved", "missed", evidence)]
    assert result.json["questions"][0]["retrieved"] is False


@pytest.mark.parametrize("evidence", ["search", "chat"])
def test_each_level_is_judged_on_its_own_prefetch(ask, honcho, fill, evidence):
    fill(12)
    fill(1, "ada likes spelt")
    fill(30)
    honcho.has_evidence = evidence == "chat"
    assert judged(ask("--level", "minimal,low", expect="spelt")) == [
        ("not_retrieved", "missed", evidence),
        ("wrong_answer", "retrieved", evidence),
    ]


@pytest.mark.parametrize(("first", "then"), [("deductive", "explicit"), ("explicit", "deductive")])
@pytest.mark.parametrize("peer_key", [False, True])
@pytest.mark.slow
def test_one_kind_of_row_does_not_crowd_out_the_other(ask, honcho, fill, first, then, peer_key):
    fill(30, level=first)
    fill(1, "ada likes spelt", level=then)
    honcho.peer_key = peer_key
    result = ask(expect="spelt")
    assert judged(result) == [("wrong_answer", "unknown" if peer_key else "retrieved", "search")]
    assert result.json["calls"]["follow_ups"] == (1 if peer_key else 2)


@pytest.mark.parametrize("has_evidence", [False, True])
def test_a_premise_reaches_chat_with_its_deduction(ask, honcho, fill, has_evidence):
    fill(30)
    fill(1, "ada likes spelt")
    fill(1, "ada bakes", level="deductive", internal_metadata={"premises": ["ada likes spelt"]})
    honcho.has_evidence = has_evidence
    assert judged(ask(expect="spelt"))[0][:2] == ("wrong_answer", "retrieved")


@pytest.mark.parametrize("text", ["2026-03-09", "Explicit Observations"])
def test_timestamps_and_headers_are_not_stored_text(ask, honcho, fill, text):
    fill(30)
    assert judged(ask(expect=text)) == [("never_stored", "missed", "search")]


def test_every_kind_of_line_in_a_representation(sample):
    text = (
        "## Explicit Observations\n\n[2026-12-25 09:00:00] One\n## Plan\n   - two\n\n"
        "## Deductive Observations\n\n[2026-12-25 09:00:01] So\n   Premises:\n   - One\n\n\n"
        "## Inductive Observations\n\n **Pattern** [high]: Often\n   **Type**: habit\n"
        "   **Sources**:\n   - A\n   - ... and 3 more\n\n\n"
        "## Contradictions\n\n **CONTRADICTION**: Both\n   **Conflicting statements**:\n   - B\n"
    )
    assert conclusions_in(text) == [
        Conclusion("One\n## Plan\n   - two", "explicit"),
        Conclusion("So", "deductive", quoted=("One",)),
        Conclusion("Often", "inductive", quoted=("A",)),
        Conclusion("Both", "contradiction", quoted=("B",)),
    ]


@pytest.mark.parametrize("rows", [0, 40])
@pytest.mark.parametrize(
    ("traits", "stage", "retrieval"),
    [
        ({}, "not_retrieved", "search_failed"),
        ({"falls_back": True}, "not_retrieved", "search_failed"),
        ({"falls_back": True, "has_evidence": True}, "not_retrieved", "search_failed"),
        ({"falls_back": True, "peer_key": True}, "wrong_answer", "unknown"),
    ],
)
@pytest.mark.slow
def test_a_failed_embedding_is_not_retrieval(ask, honcho, fill, rows, traits, stage, retrieval):
    fill(rows + 1)
    fill(1, "ada likes spelt")
    vars(honcho).update(traits, embeds=False)
    result = ask(expect="spelt")
    assert judged(result)[0][:2] == (stage, retrieval)
    assert not result.json["questions"][0]["retrieved"]


def test_a_failed_search_shows_beside_a_right_answer(ask, honcho):
    honcho.embeds = False
    result = ask()
    assert (result.code, [row["severity"] for row in result.json["findings"]]) == (0, ["warning"])


@pytest.mark.parametrize("has_evidence", [False, True])
def test_only_chats_own_evidence_shows_that_storage_is_sound(ask, honcho, has_evidence):
    honcho.has_evidence, honcho.chat = has_evidence, lambda _: (200, "No idea.")
    result = ask()
    assert judged(result)[0][:2] == ("wrong_answer", "retrieved")
    assert ("Storage is sound" in result.text) is has_evidence


@pytest.mark.parametrize(
    ("place", "retrieval"),
    [("tool", "retrieved"), ("message", "in_message"), ("card", "in_card"), ("nowhere", "missed")],
)
@pytest.mark.slow
def test_what_chat_read_beyond_its_prefetch(ask, honcho, sample, fill, place, retrieval):
    fill(30)
    row, said = fill(1, "ada likes spelt"), sample.say("chat", "ada", "Spelt, please.")
    honcho.has_evidence, honcho.also_read = True, [row] * (place == "tool")
    honcho.messages_read = [sample.tables["messages"][0], *[said] * (place == "message")]
    sample.card("bot", "ada", ["Bread: spelt" if place == "card" else "Name: Ada"])
    result = ask(expect="spelt", json=False)
    assert ("Storage is sound" in result.text) is (place == "tool")
    assert judged(ask(expect="spelt"))[0][1:] == (retrieval, "chat")


def test_the_observers_own_card_is_no_wrong_drawer(ask, sample):
    sample.card("bot", "bot", ["Bakes spelt"])
    assert judged(ask(expect="spelt"))[0][:2] == ("wrong_answer", "in_card")


def test_a_message_that_chat_read_does_not_make_it_stored(ask, honcho, sample):
    honcho.has_evidence, honcho.messages_read = True, [sample.say("chat", "ada", "Spelt.")]
    assert judged(ask(expect="spelt")) == [("never_stored", "in_message", "chat")]


def test_a_scope_is_asked_through_the_observed_peer(ask, honcho, sample):
    sample.once("peers", name="scope.work")
    sample.note("scope.work", "ada", "ada uses 0.72.")
    assert judged(ask(reader="scope.work:ada")) == [("ok", "retrieved", "search")]
    path, body, _ = honcho.calls[1]
    assert (path, body["scope"]) == ("/v3/workspaces/home/peers/ada/chat", "work")
    honcho.peer_key = True
    refused = ask(reader="scope.work:ada")
    assert refused.code == 3 and "workspace or admin key" in refused.err


@pytest.mark.parametrize(
    ("answer", "stage"),
    [("It is 0.72.", "ok"), ("It is 0.65.", "older_value"), (None, "wrong_answer")],
)
def test_reject_alone(ask, honcho, answer, stage):
    honcho.chat = lambda _: (200, answer)
    result = ask("--reject", "0.65", expect=None)
    [row] = result.json["questions"]
    assert (result.code, row["stage"], row["verdict"]) == (int(stage != "ok"), stage, None)
    assert row["rejected_in_drawer"] and row["answers"][0]["rejected_retrieved"]


@pytest.mark.parametrize("text", ["0.65", "0.99"])
def test_an_answer_without_the_rejected_text_does_not_show_it_gone(ask, text):
    screen = " ".join(ask("--reject", text, expect=None, json=False).out.split())
    assert screen.startswith("NOT SAID.") and ("still holds" in screen) is (text == "0.65")


def test_a_plain_question_is_not_judged(ask, sample):
    secret = "sk-ant-api03-" + "aB3dE6" * 8
    sample.note("bot", "ada", f"ada's key is {secret}.")
    result, screen = ask(expect=None), ask(expect=None, json=False).out
    [row] = result.json["questions"]
    assert (result.code, row["stage"], row["answers"][0]["correct"]) == (0, "unjudged", None)
    assert (result.json["checks"][0]["outcome"], row["retrieved"]) == ("skipped", None)
    assert result.json["levels"][0]["accuracy"] is None
    assert "ada uses 0.65." in [seen["content"] for seen in row["observations"]]
    assert screen.startswith("NOT JUDGED.") and "It is 0.72." in screen and "uses 0.65" in screen
    assert "passed" not in screen and secret not in screen + result.text
    assert "uses 0.65" not in ask("--format", "html", expect=None, json=False).out


def test_levels_latency_and_invented_numbers(ask, honcho, monkeypatch):
    clock = [0]
    monkeypatch.setattr(honcho_api, "perf_counter", lambda: clock[0])

    def chat(body):
        low = body["reasoning_level"] == "low"
        clock[0] += 2 if low else 15
        return 200, f"Since 3.1.4 it is 0.65, says {KEY}, and" if low else "It is 0.72."

    honcho.chat = chat
    result = ask("--level", "low", "--level", "max", "--repeat", "3", "--deadline", "4s")
    rows = [
        [row[key] for key in ("accuracy", "p95_seconds", "late", "cut_off")]
        for row in result.json["levels"]
    ]
    assert rows == [[0, 2, 0, 3], [1, 15, 3, 0]]
    low, high = result.json["questions"][0]["answers"][:2]
    assert (low["unstored_values"], high["stage"]) == (["3.1.4"], "too_late")
    assert KEY not in result.text


@pytest.mark.parametrize("status", [401, 422, 429, 500, 503])
@pytest.mark.slow
def test_a_failed_call_stops_the_run_and_keeps_the_answers(ask, honcho, status):
    honcho.chat = lambda _: (200, "0.72") if len(honcho.calls) == 2 else (status, KEY)
    result = ask("--repeat", "5")
    assert (result.code, len(honcho.calls), result.json["levels"][0]["asked"]) == (3, 3, 1)
    assert f"HTTP {status}" in result.err and KEY not in result.text
    assert ("model provider" in result.text) == (status == 503)


@pytest.mark.parametrize(("deadline", "code"), [([], 3), (["--deadline", "1s"], 1)])
@pytest.mark.slow
def test_a_timeout(ask, honcho, deadline, code):
    over = threading.Event()
    honcho.chat = lambda _: (200, str(over.wait()))
    try:
        result = ask("--http-timeout", "1s", *deadline)
    finally:
        over.set()
    assert (result.code, result.json["stage"]) == (code, "too_late" if deadline else None)


def test_nothing_is_sent_for_an_unknown_peer_a_dry_run_or_without_a_host(ask, honcho, monkeypatch):
    assert ask(reader="bot:adda").code == 3
    assert "Would make 2 calls" in ask("--dry-run").err
    monkeypatch.delenv("HONCHO_BASE_URL")
    assert (ask().code, honcho.calls) == (2, [])


def test_a_suite(audit, sample, honcho, settings):
    question = '[[question]]\nask = "Which?"\nreader = "ada"\nexpect = '
    settings(f'{question}"0.72"\nrepeat = 2\n{question}["rye"]\nlevels = ["max"]')
    result = audit(sample, "recall")
    assert result.code == 1 and "2 of 3 answers passed" in result.text


def test_a_suite_with_a_plain_question_is_not_called_recalled(audit, sample, honcho, settings):
    question = '[[question]]\nask = "Which?"\nreader = "ada"\n'
    settings(f'{question}expect = "0.72"\n{question}')
    assert audit(sample, "recall").out.startswith("PARTLY JUDGED. 1 of 1 answer passed. 1 more")


@pytest.mark.parametrize(
    ("answer", "cut"),
    [("0.72", False), ("We chose 0.72.", False), ("The value is", True), ("one two " * 5, True)],
)
def test_cut_off(sample, answer, cut):
    assert looks_cut_off(answer) is cut


def test_the_timeout_of_queries_is_not_that_of_calls(ask, monkeypatch):
    waits, post = [], httpx.Client.post

    def recording(client, url, **options):
        waits.append(options["timeout"])
        return post(client, url, **options)

    monkeypatch.setattr(httpx.Client, "post", recording)
    assert (ask("--timeout", "7s").code, waits) == (0, [120, 120, 120])


@pytest.mark.parametrize(("returned", "short"), [(25, None), (4, {"returned": 4, "due": 25})])
@pytest.mark.slow
def test_a_search_that_returns_too_few_rows_is_explained(ask, honcho, fill, returned, short):
    fill(30)
    honcho.representation = lambda rows, _: rows[:returned]
    assert ask().json["questions"][0]["short_search"] == short
    assert ("HNSW" in ask(json=False).text) == bool(short)


def test_rows_without_a_vector_are_not_due_from_a_search(ask, honcho, fill):
    fill(5, sync_state="failed")
    honcho.representation = lambda rows, _: rows[:3]
    assert ask().json["questions"][0]["short_search"] is None
