from pathlib import Path

from honcho_audit.sources.demo.builder import USER


def test_a_change_that_stops_a_drawer(audit, sample, load):
    sample.session("idle", {"bob": USER})
    sample.derive([sample.say("idle", "bob", "Hello.")], "bob said hello.")
    Path("before.sql").write_bytes(sample.dump())
    sample.session("chat", {"bot": {"observe_me": True}})
    sample.derive([sample.say("chat", "ada", "I row.")], "ada rows.")
    after = load(sample).dsn
    result = audit("diff", "before.sql", after, "--json", "--as-of", "latest")
    diff = result.json
    changes = {row["observer"]: row["change"] for row in diff["drawers"]}
    assert changes == {"ada": "grew", "bob": "idle", "bot": "stopped"}
    settings = [(row["setting"], row["after"]) for row in diff["settings"]]
    assert settings == [("observe_me", True), ("observe_others", False)]
    assert (result.code, [finding["check"] for finding in diff["new"]]) == (1, ["split-drawer"])
    same = audit("diff", after, after)
    assert same.code == 0 and same.out.startswith("Still: split-drawer.")
