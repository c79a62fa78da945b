import pytest

from tests.examples import healthy


@pytest.fixture
def honcho():
    return healthy(None)


@pytest.fixture
def grep(audit, load, honcho):
    database = load(honcho)
    return lambda text, *places: (
        audit(database, "grep", text, "--json", "--limit=0", *(f"--also={p}" for p in places)).json
    )


@pytest.fixture
def found(grep):
    """Author and text of what was said or noted, then of what was injected."""

    def find(text, *places):
        document = grep(text, *places)
        assert document["unreadable"] == []
        lists = (document["elsewhere"], document["injected"])
        return tuple([(row["author"], row["excerpt"]) for row in rows] for rows in lists)

    return find


@pytest.fixture
def lost(audit, honcho):
    """The faulty turns, once Honcho has been sent these texts."""

    def compare(path, *sent):
        for peer, text in sent:
            honcho.say("chat", peer, text)
        document = audit(honcho, "capture", path, "--json").json
        assert document["unreadable"] == []
        return [(turn["fault"], turn["excerpt"]) for turn in document["turns"]]

    return compare
