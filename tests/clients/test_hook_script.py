from pathlib import Path

import pytest

from honcho_audit.sources.clients.loading import load_clients

ONE_CALL = {
    "plain.sh": """#!/bin/bash
# It's been: curl $URL/v3/workspaces/old/peers/wrong/chat
curl -s -m 20 "$URL/v3/workspaces/home/peers/bot/chat" \\
  -d '{"query": "#1?", "target": "ada", "reasoning_level": "max"}' # not "low"
""",
    "variables.sh": """PEER=wrong
export WS="${HONCHO_WORKSPACE:-home}" WAIT=20
PEER='bot'; : "${LEVEL:=max}"
# LEVEL=low
TARGET=${TARGET:-ada}
URL="${BASE}/v3/workspaces/${WS}/peers/$PEER/chat"
BODY=$(jq -n --arg q "$PROMPT" --arg t "$TARGET" --arg level "$LEVEL" \\
  '{query: $q, target: $t, reasoning_level: $level}')
ANSWER=$(curl --connect-timeout 2 --max-time "$WAIT" "$URL" -d "$BODY")
echo "[Honcho memory] $ANSWER"
""",
    "heredoc.sh": """U=ada
timeout 20 curl "$B/v3/workspaces/home/peers/"bot"/chat" -d @- <<JSON
{"query": "what's up", "target": "$U",
 "reasoning_level": "max"}
JSON
""",
    "escaped.sh": """U=ada
curl -sm 20 $B/v3/workspaces/home/peers/bot/chat \\
  -d "{\\"target\\":\\"$U\\",\\"reasoning_level\\":\\"max\\"}"
""",
    "hook.py": '''"""Used to ask peers/wrong/chat."""
import os, requests
WORKSPACE = os.environ.get("WS", "home")
PEER, _ = "x", 1
PEER = "bot"  # not ada
USER: str = "ada"
TIMEOUT = 20

def main():
    payload = {
        "query": prompt,
        "target": USER,
        "reasoning_level": "max",
    }
    url = f"{BASE}/v3/workspaces/{WORKSPACE}/peers/{PEER}/chat"
    print(requests.post(url, json=payload, timeout=TIMEOUT).json())
''',
    "sdk.py": """honcho = Honcho(workspace_id="home", timeout=20)
print(honcho.peer("bot").chat(prompt, target="ada", reasoning_level="max"))
""",
    "hook.mjs": """const peer = process.env.PEER || "bot";
// const peer = "wrong";
const reply = await fetch(`http://127.0.0.1:8000/v3/workspaces/home/peers/${peer}/chat`, {
  body: JSON.stringify({ query, target: "ada", reasoning_level: "max" }),
  signal: AbortSignal.timeout(20000),
});
""",
}
TWO_CALLS = {
    "lines.sh": """A=$(curl $B/v3/workspaces/home/peers/bot/chat -d '{"query": "q"}')
U=$(curl $B/v3/workspaces/home/peers/bot/chat -d '{"target": "ada"}')
echo "$A $U"
""",
    "function.sh": """ask() {
  local peer="$1" about="$2"
  curl "$B/v3/workspaces/home/peers/$peer/chat" -d "{\\"target\\": \\"$about\\"}"
}
ask bot
MORE=$(ask "bot" ada)
""",
    "loop.sh": """for about in bot ada; do
  curl "$B/v3/workspaces/home/peers/bot/context?target=$about"
done
""",
    "function.py": """def ask(peer, target=None):
    return post(BASE + "/v3/workspaces/home/peers/" + peer + "/chat", json={"target": target})

ask("bot")
ask("bot", target="ada")
""",
}


def read(name, text, windows=False):
    Path(name).write_bytes(("\ufeff" + text.replace("\n", "\r\n") if windows else text).encode())
    (client,) = load_clients([Path(name)]).clients
    return client


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize("name", ONE_CALL)
def test_one_call_in_many_styles(name, windows):
    client = read(name, ONE_CALL[name], windows)
    seen = (client.workspace, client.reads, client.reasoning_level, client.timeout_seconds)
    assert seen == ("home", (("bot", "ada"),), "max", 20)


@pytest.mark.parametrize("name", TWO_CALLS)
def test_each_call_keeps_its_own_target(name):
    client = read(name, TWO_CALLS[name])
    assert (set(client.reads), client.partly_read) == ({("bot", "bot"), ("bot", "ada")}, False)


def test_without_a_target_or_level_it_reads_the_own_drawer_at_low():
    client = read("a.sh", 'target=unused\ncurl "$B/v3/workspaces/$W/peers/bot/chat"')
    assert (client.workspace, client.reads, client.reasoning_level) == (
        None,
        (("bot", "bot"),),
        "low",
    )


@pytest.mark.parametrize("call", ["$(whoami)/chat", """bot/chat -d '{"target": "'$WHO'"}'"""])
def test_an_unknown_peer_is_not_guessed(call):
    client = read("a.sh", f"curl $B/v3/workspaces/home/peers/{call}")
    assert (client.reads, client.partly_read) == ((), True)


def test_a_storing_hook():
    text = """curl $B/sessions/$S/messages -d '{"messages": [{"peer_id": "ada"}]}'"""
    client = read("store.sh", text)
    assert (client.stores, client.writes_as, client.reads) == (True, ("ada",), ())


BOT, ADA = (f"http://h/v3/workspaces/home/peers/{peer}/chat" for peer in ("bot", "ada"))
ASK = f"""curl {BOT} -d '{{"target": "ada"}}'"""
BOT_ABOUT_ADA = {
    "log.sh": f'URL={BOT}\necho "asking $URL"\n{ASK} || echo "$(date) {ADA} failed" >&2',
    "log.py": f'print("not {ADA}")\npost("{BOT}", json={{"target": "ada"}})',
    "comment.sh": f'R="$(\n  # curl "{ADA}"\n  {ASK}\n)"',
    "program.sh": f"""P=ada\npython3 - <<'PY'\nP = "bot"\n# post("{ADA}")
post(f"/peers/{{P}}/chat", json={{"target": "ada"}})\nPY\n""",
    "short.js": f'const target = "ada";\nfetch("{BOT}", {{ body: dump({{ query, target }}) }});',
    "short.sh": f"""B=$(jq -n --arg target ada '{{$query, $target}}')\ncurl {BOT} -d "$B" """,
    "file.sh": f"""jq -n '{{target: "ada"}}' > body.json\ncurl {BOT} -d @body.json""",
    "sdk.py": 'u = honcho.peer("ada")\na = honcho.peer("bot")\nprint(a.chat(q, target=u))',
    "sdk.mjs": 'const p = await honcho.peer("bot");\nawait p.chat(q, { target: "ada" });',
    "session.sh": 'curl "$B/sessions/$S/context?peer_target=ada&peer_perspective=bot"',
}
UNRESOLVED = {
    "short.js": f'fetch("{BOT}", {{ body: dump({{ query, target }}) }});',
    "member.js": f'const target = process.env.WHO;\nfetch("{BOT}", dump({{ target }}));',
    "name.py": 'honcho.peer("bot").chat(q, target=who)',
    "peer.py": "p = honcho.peer(who)\np.chat(q)",
    "short.sh": f"""jq -n --arg target "$1" '{{$target}}' | curl {BOT} -d @-""",
    "file.sh": f"curl {BOT} -d @unseen.json",
}


@pytest.mark.parametrize("name", BOT_ABOUT_ADA)
def test_only_the_real_call_counts_and_keeps_its_target(name):
    client = read(name, BOT_ABOUT_ADA[name])
    assert (client.reads, client.partly_read) == ((("bot", "ada"),), False)


@pytest.mark.parametrize("name", UNRESOLVED)
def test_an_unresolved_name_is_never_a_drawer(name):
    client = read(name, UNRESOLVED[name])
    assert (client.reads, client.partly_read) == ((), True)


@pytest.mark.parametrize(
    ("name", "text", "seconds"),
    [
        ("a.js", f'fetch("{BOT}", {{ signal: AbortSignal.timeout(20_000) }})', 20),
        ("a.py", f'post("{BOT}", timeout=(2, 20))', 20),
        ("a.sh", f"git log | grep -m 1 Author\ncurl {BOT} | grep -m 1 content", None),
        ("a.sh", f'curl {BOT} -d "$(cat | grep -m 1 q)" -m 20', 20),
    ],
)
def test_timeouts(name, text, seconds):
    assert read(name, text).http_timeout == seconds
