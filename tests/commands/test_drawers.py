from pathlib import Path

from honcho_audit.sources.demo.builder import AGENT, USER


def counts(document):
    return {(d["observer"], d["observed"]): d["observations"] for d in document["drawers"]}


def test_live_rows_count_and_promised_drawers_show_as_empty(audit, sample):
    sample.note("ada", "ada", "Gone.", deleted_at=sample.now)
    sample.session("new", {"bob": USER, "bot": AGENT})
    result = audit(sample, "drawers", "--json", "--reader", "bot:ada", "--reader", "bot:bob")
    expected = {("ada", "ada"): 1, ("bot", "ada"): 1, ("bob", "bob"): 0, ("bot", "bob"): 0}
    assert (result.code, counts(result.json)) == (0, expected)
    assert [row["observer"] for row in result.json["drawers"] if row["read"]] == ["bot", "bot"]


def test_without_a_reader_it_says_that_recall_was_not_checked(audit, sample):
    assert "Recall was not checked" in audit(sample, "drawers").text


def test_growth_by_day(audit, sample):
    sample.wait(days=2)
    sample.note("ada", "ada", "Later.")
    growth = audit(sample, "drawers", "ada", "--by", "day", "--json").json["growth"]
    steps = [(row["day"], row["added"], row["total"]) for row in growth]
    assert steps == [("2026-03-09", 1, 1), ("2026-03-11", 1, 2)]


def test_one_drawer_is_listed(audit, sample):
    sample.note("ada", "ada", "Only in her own.")
    listed = audit(sample, "drawers", "bot:ada", "--json").json["observations"]
    assert [row["content"] for row in listed] == ["ada likes rye bread."]


def test_what_a_recall_gets_ignores_the_scope(audit, sample):
    sample.session("code", {"ada": USER, "coder": USER})
    for peer in ("ada", "coder"):
        sample.derive([sample.say("code", peer, "Hello.")], f"{peer} said hello.")
    screen = audit(sample, "drawers", "-p", "coder").text
    assert "gets 2 or 1 observations" in screen and "-p coder" in screen


def test_a_reader_from_another_workspace_is_not_dropped_in_silence(audit, sample):
    sample.workspace = "work"
    sample.session("desk", {"kim": USER})
    assert "does not apply" in audit(sample, "drawers", "-w", "home", "--reader", "kim").text
    assert audit(sample, "drawers", "--reader", "ada:kim").code == 3


def test_a_drawer_that_is_full_outside_the_scope_is_not_called_empty(audit, sample):
    sample.wait(hours=1)
    sample.say("chat", "bot", "Anyone?")
    screen = audit(sample, "drawers", "--since", "3m").text
    assert "empty" not in screen and "1 observation outside this scope" in screen
    assert (
        "holds 0 observations in this scope"
        in audit(sample, "drawers", "ada", "--since", "3m").text
    )
    Path("hook.sh").write_text("curl $URL/v3/workspaces/home/peers/ada/chat")
    (client,) = audit(sample, "clients", "hook.sh", "--since", "3m", "--json").json["clients"]
    assert client["reads"][0]["observations"] == 1
