import pytest

from tests.other_stores import write, write_lines, write_sqlite

WHEN = "2026-03-09T09:00:00Z"
START = {"type": "session_meta", "payload": {"id": "t1", "source": "cli"}}


def message(role, *texts, labels=None, **more):
    content = [{"type": "input_text", "text": text} for text in texts]
    extra = {"internal_chat_message_metadata_passthrough": {"content_item_kinds": labels}}
    payload = {"type": "message", "role": role, "content": content} | extra | more
    return {"timestamp": WHEN, "type": "response_item", "payload": payload}


def test_only_what_was_said(found):
    write_lines(
        "r.jsonl",
        [
            START,
            message("developer", "<permissions instructions>walrus</permissions instructions>"),
            message("developer", "Recalled: a walrus."),
            message(
                "user",
                "# AGENTS.md instructions for /p\n\n<INSTRUCTIONS>walrus</INSTRUCTIONS>",
                "<environment_context>walrus</environment_context>",
            ),
            message("user", "Unheard-of walrus notice", labels=["something.new"]),
            message("user", '<hook_prompt hook_run_id="a">Feed the walrus.</hook_prompt>'),
            message("user", "<error_log>No walrus.</error_log>"),
            message("user", "Warning: apply_patch was requested via walrus."),
            message("user", "<b>A walrus</b>"),
            message("user", "<my_tag>walrus</my_tag>", labels=["user.text"]),
            message(
                "user", "# Context from my IDE setup:\nwalrus.py\n## My request for Codex:\nHi"
            ),
            {"type": "event_msg", "payload": {"type": "user_message", "message": "walrus"}},
            {
                "type": "response_item",
                "payload": {"type": "function_call_output", "output": "walrus"},
            },
            message("assistant", "So far: a walrus.") | {"metadata": {"compaction_output": True}},
            message("assistant", "Earlier: a walrus."),
            {"type": "compacted", "payload": {"message": "A summary:\nEarlier: a walrus."}},
            message("assistant", "I see the walrus."),
        ],
    )
    said, injected = found("walrus", "r.jsonl")
    assert said == [
        ("user", "<b>A walrus</b>"),
        ("user", "<my_tag>walrus</my_tag>"),
        ("assistant", "I see the walrus."),
    ]
    authors = [author for author, _ in injected]
    assert authors == ["developer message", "AGENTS.md", "hook_prompt", "error_log"]


def test_a_subagent_has_no_user(found):
    start = {"type": "session_meta", "payload": {"id": "t2", "source": {"subagent": "review"}}}
    write_lines("r.jsonl", [start, START, message("user", "Count the walrus.")])
    assert found("walrus", "r.jsonl") == ([], [])


@pytest.mark.parametrize(
    "ending", [[], [{"type": "event_msg", "payload": {"type": "turn_aborted"}}]]
)
def test_capture_expects_the_turns_that_ended(lost, ending):
    picture = ("<image name=[Image #1]>", "</image>", "What is in this picture?")
    turns = [
        message("user", *picture),
        message("assistant", "Let me look.", phase="commentary"),
        message("assistant", "A walrus on a rock."),
        message("user", "This one goes missing."),
        message("assistant", "And so does this."),
        message("user", "This one never ended."),
        message("assistant", "Working on it.", phase=None if ending else "commentary"),
    ]
    write_lines(".codex/sessions/r.jsonl", [START, *turns, *ending])
    write_sqlite(".codex/state_5.sqlite", threads=[{"id": "t1"}])
    write(".codex/history.jsonl", '{"session_id": "t1", "text": "Hi"}\n')
    assert lost(".codex", ("ada", "\n".join(picture)), ("bot", "A walrus on a rock.")) == [
        ("lost", "This one goes missing."),
        ("lost", "And so does this."),
    ]
