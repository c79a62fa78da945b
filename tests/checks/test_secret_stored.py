from tests.text.test_credentials import LOOK_ALIKES, SECRETS


def test_every_shape_in_every_place(sample, findings):
    texts = [template.format(secret) for template, secret in SECRETS]
    for text in texts:
        sample.say("chat", "ada", text)
    sample.note("ada", "ada", texts[1])
    sample.card("ada", "ada", [texts[2]])
    sample.summary("chat", texts[3])
    (finding,) = findings(sample, "secret-stored")
    assert finding["count"] == len(texts) + 3
    assert not any(secret in str(finding) for _, secret in SECRETS)


def test_near_misses(sample, findings):
    for text in (*LOOK_ALIKES, "postgresql://postgres:postgres@database/postgres"):
        sample.say("chat", "ada", text)
    assert findings(sample, "secret-stored") == []
