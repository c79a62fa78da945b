def test_a_card_at_its_cap(sample, findings):
    sample.card("bot", "ada", [f"Fact {n}" for n in range(40)])
    assert [finding["evidence"] for finding in findings(sample, "card-full")] == [["bot:ada"]]


def test_one_short_of_it(sample, findings):
    sample.card("bot", "ada", [f"Fact {n}" for n in range(39)])
    assert findings(sample, "card-full") == []
