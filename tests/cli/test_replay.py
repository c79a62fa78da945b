"""`audit recall --replay`, on rows whose vectors are angles in a plane."""

import csv
import io
import json
import random
from datetime import timedelta
from pathlib import Path

import pytest

from honcho_audit.service.outputs import FORMATS
from honcho_audit.sources.demo.builder import AGENT, UNSET, USER, Sample
from tests.text.test_credentials import noise
from tests.vectors import PAIR, ask, at, remember, two_projects

OWN = ("ada", "ada")


@pytest.fixture
def home(request):
    sample = Sample("home", tenant=getattr(request, "param", None))
    for name in ("bakery", "choir"):
        sample.session(name, PAIR)
    return sample


@pytest.fixture
def replay(audit):
    def run(source, *more, reader="bot:ada"):
        readers = ["--reader", reader] if reader else []
        return audit(source, "recall", "--replay", *readers, *more)

    return run


def retrieved(result):
    return {row["public_id"]: [r["id"] for r in row["retrieved"]] for row in result.json["prompts"]}


def asked(result):
    return [(row["public_id"], row["observer"], row["observed"]) for row in result.json["prompts"]]


def test_it_reports_what_crosses(replay):
    result = replay(two_projects(), "--json")
    newest, earlier, first = result.json["prompts"]
    assert [(r["session"], r["level"], round(r["distance"], 3)) for r in newest["retrieved"]] == [
        ("bakery", "explicit", 0.004),
        ("bakery", "deductive", 0.06),
        ("bakery", "explicit", 0.5),
        ("choir", "explicit", 0.826),
    ]
    assert [row["in_own_session"] for row in (newest, earlier, first)] == [1, 0, 0]
    assert first["retrieved"] == []
    # The dream is filed under bakery, which does not say where it came from.
    assert result.json["crossings"] == [
        {"workspace": "home", "asked_in": "choir", "came_from": "bakery", "prompts": 2}
        | {"of_prompts": 2, "observations": 4, "share": 0.5714, "example": newest["public_id"]}
    ]
    origins = {"own_session": 1, "other_sessions": 4, "no_session": 0, "dreams": 2}
    assert (result.code, result.json["origins"]) == (0, origins)


@pytest.mark.parametrize(("level", "size"), [("low", 25), ("minimal", 10)])
@pytest.mark.slow
def test_it_agrees_with_a_search_in_sql(home, load, replay, monkeypatch, level, size):
    monkeypatch.setattr("honcho_audit.analysis.recall.nearest._BLOCK_ROWS", 7)
    monkeypatch.setattr("honcho_audit.analysis.recall.replay._PROMPTS_PER_PASS", 3)
    chance = random.Random(1)

    def vector():
        return str([chance.gauss(0, 3) for _ in range(6)])

    for _ in range(8):
        for kind in chance.choices(["explicit"] * 2 + ["deductive", "contradiction"], k=20):
            remember(home, chance.choice(["bakery", "choir", None]), vector(), level=kind)
            remember(home, "bakery", vector(), drawer=OWN)
        ask(home, "choir", vector())
    database = load(home)
    as_text = replay(database, "--level", level, "--json")
    database.sql("CREATE EXTENSION vector")
    for table in ("documents", "message_embeddings"):
        database.sql(f"ALTER TABLE {table} ALTER embedding TYPE vector USING embedding::vector")
    # The embedded pgvector needs AVX-512 for its own distances, so the cosine is spelt out.
    ranked = database.sql(f"""
        SELECT message_id, array_agg(id ORDER BY distance) FROM (
          SELECT *, rank() OVER (PARTITION BY message_id, explicit ORDER BY distance) FROM (
            SELECT e.message_id, d.id, d.level = 'explicit' AS explicit,
                   (SELECT 1 - sum(a * b) / sqrt(sum(a * a) * sum(b * b))
                    FROM unnest(e.embedding::real[], d.embedding::real[]) v(a, b)) AS distance
            FROM message_embeddings e JOIN documents d ON d.created_at < e.created_at
            WHERE observer = 'bot') pairs) ranked
        WHERE rank <= {size} GROUP BY 1""")
    assert retrieved(as_text) == retrieved(replay(database, "--level", level, "--json"))
    assert retrieved(as_text) == dict(ranked)
    assert max(len(ids) for _, ids in ranked) == 2 * size


def test_equal_vectors_are_cut_by_id(home, replay):
    ids = sorted(remember(home, "bakery", at(33))["id"] for _ in range(30))
    prompt = ask(home, "choir", at(1))
    assert retrieved(replay(home, "--json")) == {prompt: ids[:25]}


@pytest.mark.parametrize("home", [None, "default"], ids=["3.0", "3.6"], indirect=True)
@pytest.mark.slow
def test_the_drawer_is_taken_as_it_stood(home, replay):
    kept, gone_before, gone_after = (remember(home, "bakery", at(n)) for n in (1, 2, 3))
    first = ask(home, "choir", at(0))
    gone_before["deleted_at"] = home.now + timedelta(seconds=1)
    second = ask(home, "choir", at(0))
    gone_after["deleted_at"] = remember(home, "choir", at(0))["created_at"]
    result = replay(home, "--json")
    assert retrieved(result) == {
        first: [kept["id"], gone_before["id"], gone_after["id"]],
        second: [kept["id"], gone_after["id"]],
    }
    assert [row["deleted"] for row in result.json["prompts"][0]["retrieved"]] == [False, True]
    assert "deleted since" in replay(home).text


def test_a_date_from_the_client(home, replay):
    early = remember(home, "bakery", at(1))
    home.wait(minutes=10)
    late = remember(home, "bakery", at(2))
    stored_after_the_turn = ask(home, "choir", at(0), created_at=home.now - timedelta(minutes=5))
    imported = ask(home, "choir", at(0), created_at=home.now - timedelta(days=90))
    ahead = ask(home, "choir", at(0), created_at=home.now + timedelta(hours=9))
    remember(home, "choir", at(0), "Drawn from the prompt itself.")
    both = [early["id"], late["id"]]
    expected = {stored_after_the_turn: both[:1], imported: both, ahead: both}
    assert retrieved(replay(home, "--json")) == expected


@pytest.mark.parametrize("home", [None, "default"], ids=["3.0", "3.6"], indirect=True)
def test_a_long_prompt_counts_once_by_its_first_chunk(home, replay):
    near_start, near_end = (remember(home, "bakery", at(n))["id"] for n in (0, 90))
    chunked = ask(home, "choir", at(90))
    chunks = home.tables["message_embeddings"]
    chunks.append(chunks[-1] | {"id": chunks[-1]["id"] - 1, "embedding": at(0)})
    ask(home, "choir", at(0), "x" * 10_001)
    ask(home, "choir", at(0), "x" * 10_000)
    result = replay(home, "--json")
    assert retrieved(result)[chunked] == [near_start, near_end]
    assert [row["too_long"] for row in result.json["prompts"]] == [False, True, True]
    assert "Too long to search with whole: 2 prompts" in replay(home).text


@pytest.mark.parametrize("home", [None, "default"], ids=["3.0", "3.6"], indirect=True)
def test_later_releases_can_take_longer_queries(home, replay):
    remember(home, "bakery", at(0))
    for length in (15_000, 20_001):
        ask(home, "choir", at(0), "x" * length)
    Path("server.env").write_text("DIALECTIC_MAX_QUERY_LENGTH=20000\n")
    text = replay(home, "--env-file", "server.env").text
    if home.tenant:
        assert "1 prompt. Chat refuses over 20,000 characters, and searches with only" in text
    else:
        assert "2 prompts. Chat refuses over 10,000 characters, and prefetches nothing" in text


def test_vectors_that_cannot_be_compared_are_counted(home, replay):
    flat = remember(home, "bakery", at(0))["id"]
    deep = remember(home, "bakery", "[1, 2, 3]")["id"]
    for spoilt in (None, "[1, ", "[0, 0]", "[NaN, 1]", '{"a": 1}'):
        remember(home, "bakery", spoilt)
    vectors = (at(0), "[3, 2, 1]", None, "oops", "[0, 0]", "[1, 2, 3, 4]")
    prompts = [ask(home, "choir", vector) for vector in vectors]
    result = replay(home, "--json")
    assert retrieved(result) == {prompts[0]: [flat], prompts[1]: [deep]}
    reasons = [row["reason"] for row in result.json["not_replayed"]]
    assert reasons == ["nothing_comparable", "bad_vector", "bad_vector", "no_vector"]
    assert result.code == 0 and "4 prompts could not be replayed" in result.json["headline"]
    assert "6 of 7 observations in bot's memory of ada could not be compared" in result.err


@pytest.mark.parametrize(
    ("observation", "prompt", "speaker", "cause"),
    [
        (at(0), None, "ada", "No vector is stored for 1 prompt"),
        (None, at(0), "ada", "no observation in the drawer has a vector"),
        ("none at all", at(0), "ada", "There was nothing in bot's memory of ada"),
        (at(0), at(0), "bot", "No message in scope is a prompt"),
    ],
)
@pytest.mark.slow
def test_a_replay_of_nothing_is_not_clean(home, load, replay, observation, prompt, speaker, cause):
    if observation != "none at all":
        remember(home, "bakery", observation)
    ask(home, "choir", prompt, peer=speaker)
    database = load(home)
    for name in FORMATS:
        result = replay(database, "--format", name, "--fail-on", "never")
        assert result.code == 3 and cause in result.text, name
    assert replay(database).out.startswith("INCOMPLETE")


def test_no_crossing_says_what_the_rows_cannot_tell(home, replay):
    remember(home, "choir", at(0))
    remember(home, None, at(0))
    ask(home, "choir", at(0))
    result = replay(home)
    assert "is from another session, but 50% has no one session" in result.text
    assert "Projects that share one session" in result.text
    assert "wraps the prompt" in result.text and "How to scope" not in result.text


def test_without_a_reader_each_persons_own_drawer_is_taken(home, replay):
    own = remember(home, "bakery", at(0), drawer=OWN)
    remember(home, "bakery", at(0))
    prompt = ask(home, "choir", at(0))
    ask(home, "choir", at(0), peer="bot")
    result = replay(home, "--json", reader=None)
    assert retrieved(result) == {prompt: [own["id"]]} and result.json["readers_assumed"]
    assert "No reader is known" in replay(home, reader=None).text


def test_which_messages_ask_which_drawer(home, load, replay):
    home.session("group", PAIR | {"eve": USER})
    home.session("editor", {"ada": UNSET, "coder": UNSET})
    remember(home, "bakery", at(0))
    ada, eve, _ = (ask(home, "group", at(0), peer=peer) for peer in ("ada", "eve", "bot"))
    elsewhere, reply = (ask(home, "editor", at(0), peer=peer) for peer in ("ada", "coder"))
    for opening in ("<prior_memory_file>\n", "[continued] ", "[Git External] "):
        ask(home, "group", at(0), f"{opening}text")
    home.wait(minutes=1)
    home.clone("group", "copy")
    database = load(home)

    def prompts(reader, *more):
        result = replay(database, "--json", *more, reader=reader)
        assert result.json["not_replayed"] == []
        return [public_id for public_id, *_ in asked(result)]

    assert prompts("bot:ada") == prompts("ada:bot") == [ada]
    assert prompts("bot") == [eve, ada]
    assert prompts("ada") == [elsewhere, ada]
    assert prompts("coder") == [reply]
    assert prompts("coder", "--agent", "coder") == [elsewhere]
    assert prompts("coder", "--reference", "bot") == [elsewhere]
    assert prompts("coder", "--reference", "bot", "-p", "coder") == [reply]
    assert prompts("coder:eve") == [eve]
    several = replay(database, "--reader=bot:eve", "--reader=bot", "--reader=coder:eve", "--json")
    assert asked(several) == [
        *((eve, "bot", "bot"), (eve, "bot", "eve"), (ada, "bot", "ada"), (ada, "bot", "bot"))
    ]
    assert "None of these prompts asks home/coder:eve" in several.err


def test_a_client_gives_its_level_and_its_sessions(home, replay):
    home.session("code", {"ada": UNSET, "claude": UNSET})
    for degrees in range(12):
        remember(home, "bakery", at(degrees), drawer=OWN)
    ask(home, "choir", at(0))
    prompt = ask(home, "code", at(0))
    host = {"workspace": "home", "aiPeer": "claude", "reasoningLevel": "minimal"}
    config = {"apiKey": "local", "peerName": "ada", "hosts": {"claude_code": host}}
    Path("config.json").write_text(json.dumps(config))
    result = replay(home, "--client", "config.json", "--json", reader=None)
    assert {key: len(ids) for key, ids in retrieved(result).items()} == {prompt: 10}


def test_scope_and_limit_choose_prompts_and_leave_the_drawer_whole(home, load, replay):
    old = remember(home, "bakery", at(0))["id"]
    first = ask(home, "bakery", at(0))
    home.wait(days=2)
    prompts = [ask(home, "choir", at(0)) for _ in range(52)][::-1]
    home.workspace = "away"
    home.session("choir", {"ada": USER, "owl": AGENT})
    remember(home, "choir", at(0), drawer=OWN)
    ask(home, "choir", at(0))
    database = load(home)
    for flags, expected in {
        "": prompts[:50],
        "--limit 2": prompts[:2],
        "--limit 0": [*prompts, first],
        "--limit 0 --since 1d": prompts,
        "--until 1d": [first],
        "-w home -s bakery -p ada": [first],
    }.items():
        found = retrieved(replay(database, *flags.split(), "--json"))
        assert list(found.items()) == [(prompt, [old]) for prompt in expected], flags
    document = replay(database, "--json").json
    assert document["lists"] == {"prompts": {"shown": 50, "total": 53, "truncated": True}}
    assert document["without_reader"] == ["away"]


@pytest.mark.slow
def test_a_dump_keeps_its_vectors(audit):
    Path("home.sql").write_bytes(two_projects().dump())
    result = audit("recall", "--replay", "--reader", "bot:ada", "--dump", "home.sql", "--json")
    assert [row["came_from"] for row in result.json["crossings"]] == ["bakery"]


@pytest.mark.slow
def test_credentials_are_masked_and_ci_formats_quote_nothing(home, load, replay):
    token, password = noise(36), "Tr0ub4dor9x"
    said = home.say("bakery", "ada", f"password={password}")
    home.derive([said], f"ada chose {password} for the quokka.", "bot", embedding=at(0))
    ask(home, "choir", at(0), f"quokka {'pad ' * 26} ghp_{token}")
    database = load(home)
    for name in FORMATS:
        for more in ([], ["--full"]):
            text = replay(database, "--format", name, *more).text
            assert token[:10] not in text and password not in text, name
            assert ("quokka" in text) == (name not in ("html", "junit", "github")), name
    revealed = replay(database, "--reveal", "--full").text
    assert token in revealed and password in revealed


def test_csv_has_every_prompt(replay):
    rows = list(csv.DictReader(io.StringIO(replay(two_projects(), "--format", "csv").out)))
    assert [(row["asked_in"], row["session"], row["not_replayed"]) for row in rows[-3:]] == [
        *(("choir", "bakery", ""), ("bakery", "", ""), ("choir", "", "no_vector"))
    ]
    assert len(rows) == 9


@pytest.mark.parametrize(
    "words", ["Which?", "--expect rye", "--repeat 2", "--level huge", "--level low --level max"]
)
def test_what_belongs_to_a_question_is_refused(audit, words):
    result = audit("recall", "--replay", "--demo", *words.split())
    assert result.code == 2 and ("--replay takes" in result.text or "huge" in result.text)
