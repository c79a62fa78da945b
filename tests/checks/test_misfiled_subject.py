def derive(sample, speaker, *texts):
    for text in texts:
        sample.derive([sample.say("chat", speaker, "Hello.")], text)


def test_the_users_facts_under_the_agent(sample, findings):
    derive(sample, "bot", "ada keeps bees.", "Ada's van is red.", "ada는 첼로를 켠다.")
    (finding,) = findings(sample, "misfiled-subject")
    assert "3 about ada under bot" in finding["message"]


def test_near_misses(sample, findings):
    derive(
        sample,
        "bot",
        *(
            f"{start} {n}."
            for n in range(4)
            for start in ("bot told ada", "ada thanked bot", "adam has", "The plan of ada is")
        ),
    )
    derive(sample, "bot", "ada rows.", "ada sings.")
    derive(sample, "ada", *(f"bot broke build {n}." for n in range(3)))
    derive(sample, "ada", *(f"ada did thing {n}." for n in range(70)))
    assert findings(sample, "misfiled-subject") == []
