def test_the_card_is_in_the_other_slot(sample, findings):
    sample.card("ada", "ada", ["Likes rye"])
    (finding,) = findings(sample, "card-missing", "--reader", "bot:ada")
    assert finding["severity"] == "info"
    assert "1 of the 50" in finding["message"] and "kept by ada" in finding["message"]


def test_the_card_is_there_or_cards_are_off(sample, findings):
    sample.card("ada", "ada", ["Likes rye"])
    assert findings(sample, "card-missing", "--reader", "ada") == []
    sample.once("workspaces", name="home")["configuration"] = {"peer_card": {"create": False}}
    assert findings(sample, "card-missing", "--reader", "bot:ada") == []
