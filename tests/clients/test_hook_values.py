"""Scripts in which it would be easy to name the wrong drawer, or to miss a call."""

import re
from pathlib import Path

import pytest

from honcho_audit.sources.clients.loading import load_clients

HOME = "http://h/v3/workspaces/home"
STORES = {
    ".sh": """curl @/sessions/s/messages -d '{"messages": [{"peer_id": "ada"}]}'\n""",
    ".py": 'post("@/sessions/s/messages", json={"messages": [{"peer_id": "ada"}]})\n',
    ".js": 'fetch("@/sessions/s/messages", { body: { messages: [{ peer_id: "ada" }] } });\n',
}


def read(name, text, with_store=False):
    """`@/` stands for a workspace's address, and a line `--- NAME` starts another file."""
    store = STORES[Path(name).suffix.replace("ts", "js")] if with_store else ""
    parts = [name, *re.split(r"(?m)^--- (\S+)\n", (store + text).replace("@/", f"{HOME}/"))]
    for path, content in zip(map(Path, parts[::2]), parts[1::2], strict=True):
        path.parent.mkdir(exist_ok=True)
        path.write_text(content)
    (client,) = load_clients([Path(name)]).clients
    return client


def drawers(client):
    return {":".join(pair) for pair in (*client.reads, *client.cards)}


KNOWN = {
    "if.sh": (
        'if [ -f x ]; then P=ada; elif x; then P=bot; else exit; fi\ncurl "@/peers/$P/card"',
        "ada:ada bot:bot",
    ),
    "and.sh": ('P=ada\n[ -t 0 ] && P=bot\ncurl "@/peers/$P/card"', "ada:ada bot:bot"),
    "pairs.sh": (
        'case $1 in a) P=ada T=bot;; *) P=cy T=di;; esac\ncurl "@/peers/$P/card?target=$T"',
        "ada:bot cy:di",
    ),
    "unquoted.sh": ("W=home P=bot\nU=$B/v3/workspaces/$W/peers/$P/chat\ncurl $U", "bot:bot"),
    "subshell.sh": ("P=ada\n(P=bot)\necho | P=cy\ncurl @/peers/$P/chat", "ada:ada"),
    "array.sh": (
        """A=(-s -d '{"target": "ada"}')\nA+=(@/peers/bot/chat)\ncurl "${A[@]}" """,
        "bot:ada",
    ),
    "indented.sh": (
        """T='"target": "ada"'\ncurl @/peers/bot/chat -d @- <<E\n{\n  $T\n}\nE\n""",
        "bot:ada",
    ),
    "printed.sh": ("cat <<E\nMemory:\n  $(curl @/peers/bot/card)\nE\n", "bot:bot"),
    "here.sh": ("""curl @/peers/bot/chat -d @- 2>&1 <<< '{"target": "ada"}'""", "bot:ada"),
    "query.sh": ("curl '@/peers/bot/chat?target=ada' -d '{}'", "bot:bot"),
    "sourced.sh": (
        '. "$(dirname "$0")/lib.sh"\nask bot\n--- lib.sh\n'
        "ask() { curl @/peers/$1/chat; }\nunused() { curl @/peers/cy/chat; }",
        "bot:bot",
    ),
    "child.sh": (
        "export P=bot\nT=cy\npython3 b.py ada\n--- b.py\nimport os\n"
        """get(f"@/peers/{os.environ['P']}/card", params={"target": os.getenv("T", "ada")})""",
        "bot:ada",
    ),
    "optional.sh": (
        'T=""\ncommand -v timeout && T="timeout 5"\n$T curl @/peers/bot/chat',
        "bot:bot",
    ),
    "found.sh": (
        """PY=$(command -v python3 || command -v python)\n"$PY" -c 'get("@/peers/bot/card")'""",
        "bot:bot",
    ),
    "trap.sh": ("P=ada\ntrap 'curl @/peers/$P/chat' EXIT\nx || exit\nP=bot", "ada:ada bot:bot"),
    "except.py": (
        'try:\n  x()\n  p = "ada"\nexcept OSError:\n  p = "bot"\nget(f"@/peers/{p}/card")',
        "ada:ada bot:bot",
    ),
    "field.py": (
        'b = {}\nif x():\n  b["target"] = "ada"\npost("@/peers/bot/chat", json=b)',
        "bot:ada bot:bot",
    ),
    "global.py": (
        'p = "ada"\ndef a():\n  global p\n  p = "bot"\ndef b():\n  p = "cy"\n'
        'a()\nb()\nget("@/peers/%s/card" % p)',
        "bot:bot",
    ),
    "class.py": (
        "class C:\n  def __init__(self, p):\n    self.p = p\n"
        '  def ask(self):\n    get("@/peers/{}/card".format(self.p))\nC("bot").ask()',
        "bot:bot",
    ),
    "urllib.py": (
        "import json\nfrom urllib.request import Request, urlopen\n"
        'urlopen(Request("@/peers/bot/chat", json.dumps({"target": "ada"}).encode()))',
        "bot:ada",
    ),
    "package.py": (
        'from lib import memory\nmemory.ask("bot")\n--- lib/__init__.py\n--- lib/memory.py\n'
        'def ask(p):\n  get(f"@/peers/{p}/card")',
        "bot:bot",
    ),
    "conclusions.py": (
        'Honcho(workspace_id="home").peer("bot").conclusions_of("ada").query(q)',
        "bot:ada",
    ),
    "command.py": (
        'import subprocess\nsubprocess.run(["curl", "@/peers/bot/card?target=ada"])',
        "bot:ada",
    ),
    "timer.js": ('setTimeout(() => process.exit(0), 9);\nfetch("@/peers/bot/card");', "bot:bot"),
    "later.js": (
        'let p = "ada";\non("a", () => fetch(`@/peers/${p}/card`));\non("b", () => { p = "bot" });',
        "ada:ada bot:bot",
    ),
    "var.js": (
        'var p = "bot";\nfunction f() { var p = "cy"; }\nf();\nfetch(`@/peers/${p}/card`);',
        "bot:bot",
    ),
    "url.js": (
        'const u = new URL("@/peers/bot/card");\nu.searchParams.set("target", "ada");\nfetch(u);',
        "bot:ada",
    ),
    "one-flag.ts": (
        'import { Honcho } from "@honcho-ai/sdk";\nconst h = new Honcho({ workspaceId: "home" });\n'
        'const own = f(), p = own ? h.peer("ada") : h.peer("bot"), t = own ? undefined : "ada";\n'
        'p.chat("?", { ...(t ? { target: t } : {}) });',
        "ada:ada bot:ada",
    ),
    "one-flag.py": (
        'own = f()\nbody = {}\nif not own: body["target"] = "ada"\n'
        'if own: post("@/peers/ada/chat", json=body)\nelse: post("@/peers/bot/chat", json=body)',
        "ada:ada bot:ada",
    ),
    "map.js": ('["ada", "bot"].map((p) => fetch(`@/peers/${p}/card`));', "ada:ada bot:bot"),
    "module.ts": (
        'import { ask } from "./lib.js";\nawait ask("ada");\n--- lib.ts\n'
        'const h = new Honcho({ workspaceId: "home" });\n'
        'export const ask = async (t: string) => (await h.peer("bot")).context({ target: t });\n'
        'export const unused = async () => (await h.peer("cy")).context();',
        "bot:ada",
    ),
    "session.ts": (
        'const s = await new Honcho({ workspaceId: "home" }).session("s");\n'
        'await s.context({ peerTarget: "ada", peerPerspective: "bot" });',
        "bot:ada",
    ),
}

# The second item has the drawers that may be named, beside the warning.
UNSURE = {
    "listed.sh": ("for p in $(ls); do curl @/peers/$p/chat; done", ""),
    "edited.sh": ("P=ada-x\ncurl @/peers/${P%-x}/chat", ""),
    "argument.sh": ("curl @/peers/${1:-ada}/chat", "ada:ada"),
    "config.sh": ("""curl "@/peers/$(jq -r '.peer // "ada"' a.json)/chat" """, ""),
    "settings.sh": ("P=ada\n. ~/.hook.env\ncurl @/peers/$P/chat", "ada:ada"),
    "library.sh": ('. "$LIBRARY"\nrecall', ""),
    "program.sh": ("~/bin/recall", ""),
    "computed.sh": ('"$RECALL" --all', ""),
    "eval.sh": ('eval "$(cat x)"', ""),
    "xargs.sh": ("echo @/peers/bot/chat | xargs curl", ""),
    "address.sh": ('curl "http://h:8000$(route)"', ""),
    "stdin.sh": ("curl @/peers/bot/chat -d @-", "bot:bot"),
    "filtered.sh": ("echo '{}' | sed s/a/b/ | curl @/peers/bot/chat -d @-", ""),
    "changed.sh": ("echo '{}' > b\nsed -i s/a/b/ b\ncurl @/peers/bot/chat -d @b", ""),
    "merged.sh": ("jq '. + {query: 1}' base.json | curl @/peers/bot/chat -d @-", ""),
    "options.sh": (
        "set -- -a -b -p bot\nP=ada\nwhile [ $# -gt 0 ]; do\n"
        "case $1 in -p) P=$2;; esac\nshift\ndone\ncurl @/peers/$P/chat",
        "ada:ada bot:bot",
    ),
    "dead.sh": ("ask() { curl @/peers/bot/chat; }", ""),
    "off.sh": ("ON=0\nif [ $ON = 1 ]; then\n  curl @/peers/bot/chat\nfi", ""),
    "workspace.sh": ("curl @/chat -d '{}'", ""),
    "scope.sh": ("""curl @/peers/bot/chat -d '{"scope": "work"}'""", ""),
    "everyone.sh": ("curl @/conclusions/list -d '{}'", ""),
    "broken.sh": ("curl @/peers/bot/chat\nif (", "bot:bot"),
    "thread.py": ('to_thread(Honcho().peer("bot").chat, q, target="ada")', ""),
    "partial.py": ('to_thread(requests.post, "@/peers/bot/chat", json=body())', ""),
    "setattr.py": (
        'class C:\n  p = "ada"\nc = C()\nsetattr(c, k(), v())\nget(f"@/peers/{c.p}/card")',
        "ada:ada",
    ),
    "spread.py": ('post("@/peers/bot/chat", json={"query": q, **more()})', ""),
    "path.py": ("import sys\nsys.path.insert(0, here())\nfrom memory import ask\nask()", ""),
    "inherited.py": (
        "from base import Base\nclass C(Base): pass\nC().ask()\n--- base.py\n"
        'class Base:\n  def ask(self):\n    get("@/peers/bot/card")',
        "",
    ),
    "handed.py": ('from agents import run\nrun(Honcho().peer("bot"))', ""),
    "recursive.py": (
        'def ask(p):\n  get(f"@/peers/{p[0]}/card")\n  if p[1]: ask(p[1])\n'
        'ask(["a", ["b", ["c", ["d", None]]]])',
        "a:a b:b c:c d:d",
    ),
    "missing.ts": ('import { ask } from "./gone.js";\nask();', ""),
    "static.ts": (
        'import { M } from "./m.js";\nM.ask();\n--- m.ts\n'
        'export class M { static ask() { fetch("@/peers/bot/card"); } }',
        "",
    ),
    "tool.ts": (
        'import { tool } from "./m.js";\nregister(tool);\n--- m.ts\n'
        'export const tool = { run() { fetch("@/peers/bot/card"); } };',
        "",
    ),
    "tested-twice.js": (
        'const p = mode() ? "ada" : "bot", t = mode() ? "ada" : "cy";\n'
        "fetch(`@/peers/${p}/chat`, { body: { target: t } });",
        "ada:ada ada:cy bot:ada bot:cy",
    ),
    "tested-twice.sh": (
        "if grep -q x f; then P=ada; else P=bot; fi\nif grep -q x f; then T=; else T=ada; fi\n"
        'curl "@/peers/$P/context?target=$T"',
        "ada:ada bot:ada bot:bot",
    ),
    "replaced.js": ('fetch("@/peers/ada/card".replace("ada", who()));', ""),
}


@pytest.mark.parametrize("name", KNOWN)
def test_every_value_of_a_name_is_given_and_no_other(name):
    text, expected = KNOWN[name]
    client = read(name, text)
    assert (drawers(client), client.notes) == (set(expected.split()), ())
    assert (client.workspace, client.partly_read) == ("home", False)


@pytest.mark.parametrize("name", UNSURE)
def test_a_hook_that_stores_is_not_called_sure_about_its_reads(name):
    text, allowed = UNSURE[name]
    client = read(name, text, with_store=True)
    assert client.partly_read and client.notes
    assert drawers(client) <= set(allowed.split())


@pytest.mark.parametrize("suffix", STORES)
def test_a_hook_that_only_stores_has_recall_off(suffix):
    client = read(f"a{suffix}", "", with_store=True)
    assert (client.writes_as, client.partly_read, client.notes) == (("ada",), False, ())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.ts", "type T = { peer_id: string };\nfetch('@/sessions/s/messages', { body: t.all });"),
        ("a.js", "fetch('@/sessions/s/messages', { body: { messages: [{ peer_id: t.who }] } });"),
        ("a.sh", "jq '{messages: [{peer_id: .who}]}' | curl @/sessions/s/messages -d @-"),
    ],
)
def test_only_a_quoted_value_is_a_writer(name, text):
    client = read(name, text)
    assert (client.stores, client.writes_as, client.partly_read) == (True, (), False)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.sh", "honcho-cli ask"),
        ("honcho.sh", "ask"),
        ("a.py", "import honcho\ndef ("),
        ("a", "#!/usr/bin/env ruby\nHoncho.ask"),
    ],
)
def test_a_script_that_mentions_honcho_is_never_dropped(name, text):
    client = read(name, text)
    assert (client.partly_read, client.unsettled) == (True, ("store", "recall"))


def test_several_levels_and_workspaces_are_listed():
    text = """for w in one two; do for l in low max; do
curl $B/v3/workspaces/$w/peers/bot/chat -d '{"reasoning_level": "'$l'"}'; done; done"""
    client = read("a.sh", text)
    assert (client.workspace, client.reasoning_level) == (None, None)
    assert "one and two" in " ".join(client.notes) and "low and max" in " ".join(client.notes)


def test_a_bundled_sdk_is_not_the_scripts_own_code():
    bundle = """// node_modules/@honcho-ai/sdk/dist/peer.js
class Peer { chat() { fetch(`/v3/workspaces/${this.w}/peers/${this.id}/chat`); } }
// src/hook.ts
"""
    client = read("a.js", bundle + STORES[".js"])
    assert (client.stores, client.partly_read) == (True, False)


DOUBLING = "".join(f"f{n}() {{ f{n + 1}; f{n + 1}; }}\n" for n in range(20)) + "f0"
PAST_A_LIMIT = {
    "long.sh": ("x=1\n" * 120_000, "400,000 characters"),
    "nested.js": ("x = " + "[" * 5000 + "]" * 5000, "deeply nested"),
    "nested.py": ("x = " + "[" * 5000 + "]" * 5000, "could not be parsed"),
    "calls.sh": ("".join(f"f{n}() {{ f{n + 1}; }}\n" for n in range(40)) + "f0", "nested calls"),
    "doubling.sh": (DOUBLING, "past the limit"),
    "itself.sh": (". ./itself.sh", "was not read"),
    "files.js": (
        "".join(f'require("./m{n}.js");\n' for n in range(70))
        + "".join(f"--- m{n}.js\n" for n in range(70)),
        "over 60 files",
    ),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_limit_is_named(name, monkeypatch):
    monkeypatch.setattr("honcho_audit.sources.clients.scripts.machine.MOST_STEPS", 20_000)
    text, limit = PAST_A_LIMIT[name]
    client = read(name, text, with_store=True)
    assert client.partly_read and limit in client.notes[0]
