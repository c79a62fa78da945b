from tests.other_stores import write_sqlite

START = 1773046800000


def write_opencode(sessions, *messages):
    """A message is its session, its second, its data and its parts."""
    write_sqlite(
        "opencode.db",
        session=[{"id": name, "time_created": START} | row for name, row in sessions.items()],
        message=[
            {"id": f"m{n}", "session_id": session, "time_created": START + 1000 * s, "data": data}
            for n, (session, s, data, *_) in enumerate(messages)
        ],
        part=[
            {"message_id": f"m{n}", "data": part}
            for n, message in enumerate(messages)
            for part in message[3:]
        ],
    )


def text(words, **flags):
    return {"type": "text", "text": words} | flags


USER, AGENT = {"role": "user", "summary": {"diffs": []}}, {"role": "assistant"}


def test_only_what_was_said_and_only_once(found, grep):
    write_opencode(
        {"a": {}, "child": {"parent_id": "a"}, "fork": {"time_created": START + 9000}},
        ("a", 1, USER, text("File: walrus", synthetic=True), text("A walrus?")),
        ("a", 2, AGENT, {"type": "reasoning", "text": "walrus"}, text("Yes, a walrus.")),
        ("a", 3, AGENT | {"summary": True}, text("Summary: walrus.")),
        ("child", 4, USER, text("Count the walrus.")),
        ("fork", 2, AGENT, text("Yes, a walrus.")),
    )
    said, injected = found("walrus", "opencode.db")
    assert said == [("user", "A walrus?"), ("assistant", "Yes, a walrus.")]
    assert injected == [("OpenCode", "File: walrus")]
    assert grep("walrus", "opencode.db")["elsewhere"][0]["time"] == "2026-03-09T09:00:01Z"


def test_capture_expects_neither_a_fork_s_copies_nor_a_failed_reply(lost):
    write_opencode(
        {"a": {}, "fork": {"time_created": START + 9000}},
        ("a", 1, USER, text("The file's text.", synthetic=True), text("What does it say?")),
        ("a", 2, AGENT, text("This reply goes missing.")),
        ("a", 3, USER, text("/nothing")),
        ("a", 4, AGENT | {"error": {"name": "MessageAbortedError"}}, text("I was about to")),
        ("fork", 2, AGENT, text("This reply goes missing.")),
    )
    sent = ("ada", "The file's text.\nWhat does it say?")
    assert lost("opencode.db", sent) == [("lost", "This reply goes missing.")]


def test_a_damaged_row_is_counted_and_the_rest_is_read(grep):
    write_opencode(
        {"a": {}}, ("a", 1, USER, "{broken", text("A walrus.")), ("a", 2, "{broken", text("Hi."))
    )
    document = grep("walrus", "opencode.db")
    assert (len(document["elsewhere"]), document["unreadable"][0]["count"]) == (1, 2)
