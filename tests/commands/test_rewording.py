"""Following a fact that the deriver reworded. Vectors here are one direction per subject."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from honcho_audit.sources.demo.builder import AGENT, UNSET, USER
from tests.examples.base import write_search_hook
from tests.schemas import both_schemas, only_3_6

SUBJECTS = ("backup", "bread", "cat", "greeting", "train", "tax")
KOREAN = {
    "greeting": "안녕, 오늘도 잘 부탁해",
    "backup": "백업은 평일 밤에만. 주말엔 돌리지 마",
    "bread": "빵은 호밀이 제일 맛있더라",
    "cat": "우리 고양이는 낯선 사람을 무서워해",
}
ENGLISH = {
    "backup": "ada wants backups to run on weekday nights only.",
    "bread": "ada finds dark loaves the tastiest.",
    "cat": "ada's pet is afraid of strangers.",
}


def vector(subject, shared=0.0):
    """`shared` is a part that every vector has, as with models whose cosines are all high."""
    return json.dumps([shared, *(float(subject == name) for name in SUBJECTS)])


def say(sample, text, subject=None, peer="ada", session="talk", shared=0.0):
    message = sample.say(session, peer, text)
    sample.tables["message_embeddings"][-1]["embedding"] = subject and vector(subject, shared)
    return message


def translated_talk(sample, shared=0.0):
    sample.session("talk", {"ada": USER, "bot": AGENT})
    said = {name: say(sample, text, name, shared=shared) for name, text in KOREAN.items()}
    noted = {
        name: sample.derive([*said.values()], text, "bot", embedding=vector(name, shared))
        for name, text in ENGLISH.items()
    }
    return said, noted


def english_talk(sample, *turns):
    sample.session("talk", {"ada": USER, "bot": AGENT})
    said = [say(sample, text, peer=peer) for peer, text in turns]
    return [message for message in said if message["peer_name"] == "ada"]


def without_vectors(sample):
    for row in (*sample.tables["documents"], *sample.tables["message_embeddings"]):
        row["embedding"] = None


def contents(rows):
    return [row["content"] for row in rows]


def kinds(document):
    return [caveat["kind"] for caveat in document["caveats"]]


@pytest.mark.parametrize("shared", [0, 5], ids=["spread out", "all alike"])
@both_schemas
def test_a_translated_phrase_is_followed_by_its_vector(sample, trace, shared):
    _, noted = translated_talk(sample, shared)
    document = trace("주말엔")
    (became,) = document["messages"][0]["became"]
    assert (became["content"], became["observers"]) == (ENGLISH["backup"], ["ada", "bot"])
    assert (became["ids"], became["latency_seconds"]) == ([r["id"] for r in noted["backup"]], 45)
    assert (document["verdict"], document["likely_verdict"]) == ("unmatched", "stored")
    assert (document["exit_code"], document["words_only"]) == (1, False)


def test_the_screen_shows_what_it_became_and_not_its_batch(audit, sample):
    _, noted = translated_talk(sample)
    screen = audit(sample, "trace", "주말엔", "--reader", "bot").text
    assert "whether this part was kept is unknown" in screen and "PROBABLY" not in screen
    assert "but no reader asks the drawer" in screen
    assert ENGLISH["backup"] in screen and ENGLISH["bread"] not in screen
    assert all(row["id"] in screen for row in noted["backup"])


@pytest.mark.parametrize(("reader", "verdict"), [("bot:ada", "stored"), ("bot", "stranded")])
def test_the_likely_verdict_knows_the_readers(sample, trace, reader, verdict):
    translated_talk(sample)
    assert trace("주말엔", "--reader", reader)["likely_verdict"] == verdict


def test_a_message_that_gave_nothing_is_probably_lost(sample, trace):
    translated_talk(sample)
    document = trace("부탁해")
    assert (document["messages"][0]["became"], document["likely_verdict"]) == ([], "lost")
    assert trace("rye")["likely_verdict"] is None


def test_a_translation_without_vectors_is_unclear_and_not_lost(audit, sample, trace):
    translated_talk(sample)
    without_vectors(sample)
    document = trace("호밀")
    assert (document["likely_verdict"], document["words_only"]) == (None, True)
    assert document["messages"][0]["became_unclear"]
    assert [row["doubt"] for row in document["observations"]] == [None] * 6
    screen = audit(sample, "trace", "호밀").text
    assert all(text in screen for text in (*ENGLISH.values(), "words alone"))


def test_messages_beyond_the_limit_rule_out_probably_lost(sample, trace):
    translated_talk(sample)
    sample.derive([say(sample, "내일 기차표 부탁해", "train")], "ada needs a train ticket.")
    assert trace("부탁해")["likely_verdict"] == "stored"
    assert trace("부탁해", "--limit", "1")["likely_verdict"] is None


@pytest.mark.parametrize(
    "odd", [None, "", "[]", "[1,2]", "[0,0,0,0,0,0,0]", "[NaN,1,1,1,1,1,1]", "[1e99]", "x", "[[1]]"]
)
@pytest.mark.slow
def test_one_odd_vector_spoils_no_other(sample, trace, odd):
    _, noted = translated_talk(sample)
    sample.tables["message_embeddings"][-1]["embedding"] = odd
    for row in noted["cat"]:
        row["embedding"] = odd
    assert contents(trace("주말엔")["messages"][0]["became"]) == [ENGLISH["backup"]]
    assert trace("고양이")["likely_verdict"] != "lost"


def test_a_long_message_counts_by_its_nearest_chunk(sample, trace):
    said, _ = translated_talk(sample)
    sample.add("message_embeddings", message_id=said["cat"]["public_id"], embedding=vector("tax"))
    sample.derive([*said.values()], "ada owes the revenue office.", embedding=vector("tax"))
    assert len(trace("고양이")["messages"][0]["became"]) == 2


@both_schemas
@pytest.mark.slow
def test_every_command_names_the_same_source(audit, sample, trace):
    said, noted = translated_talk(sample)
    dreamt = sample.deduce(noted["cat"], "ada is patient.")
    written = sample.note("ada", "ada", "ada is tall.")
    expected = {noted[name][0]["id"]: (said[name]["public_id"], "likely") for name in ENGLISH}
    expected |= {dreamt["id"]: (None, None), written["id"]: (None, None)}
    first = sample.tables["documents"][0]["id"], sample.tables["messages"][0]["public_id"]
    expected[first[0]] = (first[1], "only")
    audit(sample, "export", "out", "--format", "jsonl")
    for rows in (
        audit(sample, "drawers", "ada", "--json").json["observations"],
        [row for row in trace("ada")["observations"] if row["observer"] == "ada"],
        map(json.loads, Path("out/home--ada--ada.jsonl").read_text().splitlines()),
    ):
        assert {r["id"]: (r["source_message"], r["source_basis"]) for r in rows} == expected


@only_3_6
@pytest.mark.slow
def test_a_citation_wins(sample, trace):
    said, noted = translated_talk(sample)
    for row in noted["backup"]:
        cited = said["greeting"]["public_id"]
        sample.add("conclusion_source_messages", conclusion_id=row["id"], message_id=cited)
    row = trace("--id", noted["backup"][0]["id"])["observations"][0]
    assert (row["source_message"], row["source_basis"]) == (cited, "cited")
    assert contents(trace("부탁해")["messages"][0]["became"]) == [ENGLISH["backup"]]
    assert trace("주말엔")["messages"][0]["became"] == []


def test_a_reply_takes_its_meaning_from_the_question(sample, trace):
    batch = english_talk(
        sample,
        ("ada", "Good morning, I have a rather long list of chores for us today."),
        ("bot", "Shall I move the invoices to SQLite?"),
        ("ada", "Yes."),
    )
    (row,) = sample.derive(batch, "ada agreed to move the invoices to SQLite.")
    (traced,) = trace("--id", row["id"])["observations"]
    assert (traced["source_message"], traced["doubt"]) == (batch[1]["public_id"], None)


def test_the_sentence_around_the_phrase_orders_what_it_became(sample, trace):
    batch = english_talk(sample, ("ada", "배포는 Vercel에 올려. 디비는 Postgres로 가자."))
    sample.derive(batch, "ada deploys on Vercel.")
    sample.derive(batch, "ada uses Postgres.")
    assert trace("올려")["messages"][0]["became"][0]["content"] == "ada deploys on Vercel."
    assert trace("디비")["messages"][0]["became"][0]["content"] == "ada uses Postgres."


@pytest.mark.parametrize(("text", "dropped"), [("4471", True), ("locker", True), ("put up", False)])
@pytest.mark.slow
def test_a_kept_message_may_have_lost_the_detail(sample, trace, text, dropped):
    batch = english_talk(sample, ("ada", "We put up the new shed. My gym locker has code 4471."))
    sample.derive(batch, "ada built a new shed.")
    assert ("no observation has this part" in trace(text)["headline"]) == dropped


@pytest.mark.parametrize(("text", "unsure"), [("lower bunk", True), ("night trains", False)])
def test_a_clause_that_left_no_word_may_have_been_dropped(sample, trace, text, unsure):
    said = english_talk(sample, ("ada", "I take night trains to Graz and book the lower bunk."))
    sample.derive(said, "ada travels to Graz by train, at night.")
    document = trace(text)
    assert document["likely_verdict"] == "stored"
    assert ("whether this part was kept is unknown" in document["headline"]) == unsure


@pytest.mark.parametrize(
    ("said", "typed"),
    [
        ("I was running both marathons last year.", "marathon runs"),
        ("회의록은 금요일마다 공유해줘", "금요일 회의록"),
        ("毎週金曜日に議事録を共有してください", "議事録の共有は何曜日"),
        ("猫を二匹飼っています", "猫は何匹"),
        ("请每周五分享会议记录", "会议记录什么时候分享"),
        ("Моя кошка боится пылесоса", "чего боятся кошки"),
        ("Las reuniones son los miércoles", "reunión miercoles"),
        ("월세는 2만 5천 올랐어", "25,000 increase"),
    ],
)
@pytest.mark.slow
def test_the_closest_message_is_found_in_other_forms(sample, trace, monkeypatch, said, typed):
    # So few that Postgres, too, has to rank it first.
    monkeypatch.setattr("honcho_audit.analysis.meaning.closest.MESSAGE_CANDIDATES", 1)
    (message,) = english_talk(sample, ("ada", said))
    for number in range(6):
        sample.say("chat", "ada", f"Nothing to report, part {number}.")
    if typed.startswith("25"):
        sample.derive([message], "ada pays 25,000 more.")
    document = trace(typed)
    assert (document["verdict"], document["messages"]) == ("not_found", [])
    assert document["closest"][0]["public_id"] == message["public_id"]


def test_a_message_is_found_by_its_observations_words(audit, sample, trace):
    said, _ = translated_talk(sample)
    closest = trace("nightly backup on a weekday")["closest"][0]
    assert closest["public_id"] == said["backup"]["public_id"]
    assert contents(closest["became"]) == [ENGLISH["backup"]]
    screen = audit(sample, "trace", "rye loaf").text
    assert "I like rye bread." in screen and "may be unrelated" in screen


@pytest.mark.slow
def test_nothing_is_close_without_a_telling_word(audit, sample, trace):
    for arguments in (["the lute"], ["what is it"], ["?!"], ["--regex", "rye.loaf"]):
        assert trace(*arguments)["closest"] == []
    assert "never reached" not in audit(sample, "trace", "the lute").text


def test_a_short_reply_does_not_outrank_the_turn_that_has_the_words(sample, trace):
    long = "My brother works as a surgeon, " + "and so on and so forth, " * 12
    (message,) = english_talk(sample, ("ada", long), ("bot", "Ok."))
    assert trace("surgeon brother")["closest"][0]["public_id"] == message["public_id"]


@both_schemas
@pytest.mark.slow
def test_a_deleted_observation_is_not_blamed_on_the_deriver(audit, sample, trace):
    _, noted = translated_talk(sample)
    for row in noted["backup"]:
        row["deleted_at"] = sample.now
    document = trace("주말엔")
    assert (document["likely_verdict"], "deleted" in document["headline"]) == ("lost", True)
    assert document["next"].startswith("Unless it was removed on purpose")
    assert ENGLISH["backup"] in audit(sample, "trace", "주말엔").text


@pytest.mark.parametrize("cited", [False, True])
@only_3_6
def test_a_deleted_message_casts_no_doubt_on_its_observation(sample, trace, cited):
    batch = english_talk(sample, ("ada", "I have a peanut allergy."), ("ada", "It is raining."))
    (row,) = sample.derive(batch, "ada has a severe peanut allergy.")
    batch[0]["deleted_at"] = sample.now
    if cited:
        gone = batch[0]["public_id"]
        sample.add("conclusion_source_messages", conclusion_id=row["id"], message_id=gone)
    (traced,) = trace("severe")["observations"]
    assert (traced["doubt"], traced["source_basis"]) == (None, None if cited else "likely")
    assert traced["source_is_guess"] != cited


def test_without_vectors_a_synonym_is_neither_invented_nor_lost(sample, trace):
    batch = english_talk(
        sample, ("ada", "I got laid off."), ("ada", "We adopted a cat, and painted the hall too.")
    )
    for text in ("ada lost her job.", "ada adopted a cat.", "ada painted the hall."):
        sample.derive(batch, text)
    assert trace("her job")["observations"][0]["doubt"] is None
    assert trace("laid off")["likely_verdict"] is None


def test_another_speakers_words_are_not_pinned_on_the_next_message(sample, trace):
    batch = english_talk(
        sample,
        ("ada", "Good morning to you."),
        ("bot", "I would take the night train to Vienna."),
        ("ada", "My landlord is raising the rent."),
    )
    sample.derive(batch, "ada plans to take the night train to Vienna.")
    assert trace("landlord")["messages"][0]["became"] == []


def test_a_reworded_correction_reaches_the_advice_and_not_the_headline(sample, trace):
    for text in ("ada sees the dentist on Tuesday at 3pm.", "ada moved the dentist to 10am."):
        sample.derive([sample.say("chat", "ada", text)], text)
    document = trace("Tuesday", "--reader", "ada")
    assert "replace" not in document["headline"] and "correction" in document["next"]


def test_a_password_that_only_its_message_marks_is_in_no_statement_or_file(audit, sample):
    batch = english_talk(sample, ("ada", "The router sits here, wifi password is Zebra7Quilt9"))
    row, _ = sample.derive(batch, "ada's network uses Zebra7Quilt9.", "bot")
    printed = [audit(sample, "trace", x, "--show-sql").text for x in ("sits", f"--id={row['id']}")]
    audit(sample, "export", "out")
    printed += [path.read_text() for path in Path("out").glob("*.md")]
    assert "zebra" not in "".join(printed).lower()


def test_the_closest_messages_keep_to_the_scope(sample, trace):
    english_talk(sample, ("ada", "Which ferry is best?"), ("bot", "The early ferry."))
    assert [row["peer"] for row in trace("ferries", "-p", "ada")["closest"]] == ["ada"]
    assert trace("ferries", "-s", "chat")["closest"] == []


def test_no_part_of_a_typed_secret_is_echoed(audit, sample):
    english_talk(sample, ("ada", "My wifi password is Kestrel9valley42."))
    result = audit(sample, "trace", "guest password is Kestrel9valley42", "--json")
    assert result.json["closest"] and "kestrel" not in result.text.lower()


def test_an_invention_has_no_support_and_is_not_to_be_spread(audit, sample, trace):
    batch = english_talk(sample, ("ada", "I am off to the shops."), ("ada", "It is raining."))
    row, _ = sample.derive(batch, "ada owns a vineyard near Bordeaux.", "bot")
    for start in (["vineyard"], ["--id", row["id"]]):
        document = trace(*start, "--reader", "bot")
        assert document["observations"][0]["doubt"]["reason"] == "unsupported"
        assert "--forget-id=" in document["next"] and "/chat" not in document["next"]
    assert "invented" not in document["headline"]
    assert "Nothing said nearby resembles it" in audit(sample, "trace", "vineyard").text


def test_another_speakers_words_are_shown_behind_it(audit, sample, trace):
    batch = english_talk(
        sample, ("ada", "Get on with it."), ("bot", "I rewrote the invoice parser in Rust.")
    )
    (row,) = sample.derive(batch, "ada rewrote the invoice parser in Rust.")
    document = trace("--id", row["id"])
    doubt = document["observations"][0]["doubt"]
    assert (doubt["reason"], doubt["speaker"]) == ("other_speaker", "bot")
    assert "credit" not in document["headline"]
    assert "I rewrote the invoice parser" in audit(sample, "trace", "--id", row["id"]).text


def test_a_sound_observation_shows_one_message_of_its_batch(audit, sample, trace):
    said, noted = translated_talk(sample)
    document = trace("--id", noted["bread"][0]["id"])
    assert [(row["doubt"], row["latency_seconds"]) for row in document["observations"]] == [
        (None, 30)
    ] * 2
    screen = audit(sample, "trace", "--id", noted["bread"][0]["id"]).text
    assert [name for name in said if said[name]["public_id"] in screen] == ["bread"]


def test_later_needs_likeness_a_difference_and_the_same_peer(sample, trace):
    sample.session("talk", {"ada": USER, "bob": USER})
    rows = [
        sample.derive([say(sample, "Hm.", peer=peer)], text)[0]
        for peer, text in (
            ("ada", "ada once had the staging server listen on port 7000."),
            ("ada", "ada's staging server listens on port 8080."),
            ("ada", "ada confirmed that the staging server listens on port 8080."),
            ("ada", "ada now drinks 3 coffees."),
            ("bob", "bob moved the staging server to port 6060."),
            ("ada", "ada moved staging over to port 9090."),
        )
    ]
    for start in (["--id", rows[1]["id"]], ["8080"]):
        assert [row["id"] for row in trace(*start)["later"]] == [rows[-1]["id"]]
    assert trace("9090")["later"] == []


def test_a_correction_with_no_shared_word_is_found_by_its_vector(sample, trace):
    translated_talk(sample)
    newer = "ada now has snapshots taken every day."
    sample.derive([say(sample, "이제 매일", "backup")], newer, "bot", embedding=vector("backup"))
    (later,) = trace("주말엔")["later"]
    assert (later["content"], len(later["ids"])) == (newer, 2)


def test_a_search_of_only_some_later_observations_says_so(sample, trace, monkeypatch):
    monkeypatch.setattr("honcho_audit.analysis.meaning.later.WINDOW", 2)
    for text in ("a cat", "a dog", "switched from rye bread", "a cow", "a hen"):
        sample.derive([sample.say("chat", "ada", "Hm.")], f"ada has {text}.")
    cut, whole = trace("likes rye"), trace("likes rye", "--limit", "0")
    assert (cut["later_sampled"], cut["later"]) == (True, [])
    assert (whole["later_sampled"], len(whole["later"])) == (False, 1)


@pytest.mark.parametrize("times_derived", [1, 2])
def test_dedup_may_have_replaced_it(sample, trace, times_derived):
    _, south = english_talk(
        sample, ("ada", "The north tank alarm is at 31.5."), ("ada", "South tank: 27.5.")
    )
    sample.derive([south], "ada set the south tank alarm at 27.5.", times_derived=times_derived)
    sample.derive([south], "ada likes tea.", times_derived=3)
    document = trace("31.5")
    assert document["verdict"] == "lost"
    assert ("replaced_by_dedup" in kinds(document)) == (times_derived == 2)
    assert len(document["later"]) == times_derived - 1


def test_dedup_may_have_merged_a_reworded_repeat(sample, trace):
    (first,) = english_talk(sample, ("ada", "I cycle to work."))
    sample.derive([first], "ada cycles to work.", times_derived=2)
    say(sample, "I always go cycling to work.")
    assert "merged_by_dedup" in kinds(trace("always go"))


def test_a_fact_about_the_user_that_only_the_agent_said(sample, trace):
    english_talk(sample, ("bot", "You always pick a window seat."), ("ada", "Can you hum?"))
    assert "said_by_another" in kinds(trace("window seat"))
    assert "said_by_another" not in kinds(trace("hum"))
    sample.note("ada", "ada", "ada likes a window seat.")
    assert "said_by_another" not in kinds(trace("window seat"))


def test_the_session_that_holds_it_is_named_when_there_are_others(sample, trace):
    assert kinds(trace("rye")) == []
    sample.session("other", {"ada": UNSET})
    (caveat,) = trace("rye")["caveats"]
    assert (caveat["kind"], "session chat" in caveat["text"]) == ("other_session", True)


def test_a_joined_at_that_moved_hides_the_message(sample, trace):
    sample.session("chat", {"bot": AGENT})
    assert trace("rye")["caveats"] == []
    write_search_hook()
    (caveat,) = trace("rye", "--client", "search.sh")["caveats"]
    assert (caveat["kind"], "for bot," in caveat["text"]) == ("joined_later", True)


@pytest.mark.parametrize(
    ("words", "loads"),
    [("trace 주말엔", True), ("drawers ada", True), ("export out", True), ("drawers", False)],
)
@pytest.mark.slow
def test_a_dump_keeps_vectors_only_for_the_commands_that_compare_them(
    audit, sample, monkeypatch, words, loads
):
    from honcho_audit.sources import opening

    translated_talk(sample)
    Path("talk.sql").write_bytes(sample.dump())
    load, sizes = opening.load_dump, []

    def measuring(target, *arguments, **options):
        load(target, *arguments, **options)
        with target.connect() as connection:
            query = "SELECT max(length(embedding::text)) FROM public.documents"
            sizes.extend(connection.execute(query).fetchone())

    monkeypatch.setattr(opening, "load_dump", measuring)
    document = audit(*words.split(), "--dump", "talk.sql", "--json").json
    assert sizes == [len(vector("cat")) if loads else 1]
    assert not document.get("words_only")


@pytest.mark.parametrize(("words", "loaded"), [("drawers", ""), ("trace rye", "Stemmer")])
@pytest.mark.slow
def test_the_libraries_load_only_when_needed(load, sample, words, loaded):
    program = (
        "import sys; from honcho_audit.cli.main import run; run(sys.argv[1:]); "
        "print(*sorted({'numpy', 'Stemmer'} & set(sys.modules)))"
    )
    arguments = [*words.split(), "--dsn", load(sample).dsn, "-o", "report.txt"]
    assert subprocess.check_output([sys.executable, "-c", program, *arguments], text=True) == (
        f"{loaded}\n"
    )
