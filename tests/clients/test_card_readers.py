"""A hook that fetches only a card reads no observation."""

import pytest

from tests.clients.test_hook_values import read

SDK = 'from honcho import Honcho\npeer = Honcho(workspace_id="home").peer("ada")\n'
OWN = (("ada", "ada"),)


@pytest.mark.parametrize(
    ("name", "text", "reads", "cards"),
    [
        ("a.sh", "curl @/peers/ada/card; curl @/sessions/s/context", (), OWN),
        ("a.py", SDK + "peer.get_card()", (), OWN),
        ("a.py", SDK + "peer.card(); peer.context()", OWN, ()),
        ("a.sh", "curl @/peers/bot/card?target=ada @/peers/ada/context", OWN, (("bot", "ada"),)),
    ],
)
def test_a_card_is_not_its_drawer(name, text, reads, cards):
    client = read(name, text)
    assert (client.reads, client.cards, client.partly_read) == (reads, cards, False)


@pytest.mark.parametrize(("line", "verdict"), [("Name: Ada", "stranded"), ("Bakes rye", "stored")])
@pytest.mark.slow
def test_a_fact_reaches_such_a_hook_only_on_the_card(audit, findings, sample, line, verdict):
    sample.card("ada", "ada", [line])
    path = read("a.sh", "curl @/peers/ada/card").path
    assert audit(sample, "trace", "rye", "--client", path, "--json").json["verdict"] == verdict
    text = audit(sample, "trace", "rye", "--client", path).text
    assert "only its card is read" in text and "Storage is sound" not in text
    assert "reads only the card of ada's memory of itself" in audit("clients", path).text
    (finding,) = findings(sample, "unread-drawer", "--client", path)
    assert finding["severity"] == "warning" and "only the card" in finding["message"]
