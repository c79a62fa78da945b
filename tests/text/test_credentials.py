import random
import string

import pytest

from honcho_audit.text.credentials import SHAPES, find_credentials, mask


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


# Built at run time, so that no scanner mistakes this file for a leak.
SECRETS = [
    (template, noise(length))
    for template, length in [
        ("-----BEGIN RSA PRIVATE" + " KEY-----\n{}\n-----END RSA PRIVATE KEY-----", 64),
        *[(f"use {prefix}{{}} now", 40) for prefix in ("ghp_", "github_pat_", "glpat-", "hf_")],
        *[
            (f"키는 {prefix}{{}}야", 48)
            for prefix in ("sk-", "sk-ant-api03-", "hch-v3-", "sk_live_")
        ],
        ("pypi-AgE{}", 60),
        ("xoxb-1234567890-{}", 24),
        ("https://hooks.slack.com/services/T0/B0/{}", 32),
        ("AIza{}", 35),
        ("123456789:AA{}", 33),
        ("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{}", 43),
        ("postgresql://app:{}@db:5432/app", 12),
        ("Authorization: Bearer {}", 30),
        ("[Tool] PGPASSWORD={} psql", 14),
        ('{{"api_key": "{}"}}', 24),
        ("my password is {}", 13),
        ("**Password:** `{}`", 11),
        ("**Password**: {}", 11),
        ("**API key:** {}", 24),
        ("the password for the staging box is {}", 11),
        ("SECRET_KEY_BASE={}", 64),
        ("mysql --password {} app", 10),
        ("curl -u admin:{} localhost", 10),
        ("curl -s localhost --user 'admin:{}'", 10),
    ]
] + [("AKIA{}", noise(16, string.ascii_uppercase + "234567"))]

LOOK_ALIKES = [
    "{ apiKey: process.env.OPENAI_API_KEY, password: process.env.DB_PASSWORD }",
    "Client(api_key=settings.OPENAI_API_KEY)",
    "apiKey: config.apiKey",
    "access_token=response.data.accessToken",
    "password = hashedPassword",
    "password: SecretStr",
    "the token is HS256-signed. The secret is AES-256-encrypted",
    "the password for staging is unchanged, so pass the --password argument",
    "curl -u admin:$PASSWORD localhost && docker run -u 1000:1000 app",
    "API_KEY=your-key-here and password=****",
    "password = os.environ['DB_PASSWORD']; token: $GITHUB_TOKEN; api_key=settings.api_key",
    "postgresql://user:password@localhost/db and https://example.org:8443/a@b",
    "commit 3f2a9c41d07be8554c6f19e2ab7d30c58e14f6a2, task-runner-for-the-nightly-build",
    "The password is required. The secret is patience. max_token=1024000000",
    "sk-" + "x" * 40,
    "Authorization: Bearer $HONCHO_API_KEY",
    "The token is 32-character and the secret: ~/.config/app/key1",
]


@pytest.mark.parametrize(("template", "secret"), SECRETS, ids=range(len(SECRETS)))
def test_a_credential_is_masked_once(template, secret):
    text = template.format(secret)
    assert any(found.certain for found in find_credentials(text))
    assert secret[-8:] not in mask(text)
    assert mask(mask(text)) == mask(text)


def test_every_shape_has_an_example():
    kinds = {c.kind for t, secret in SECRETS for c in find_credentials(t.format(secret))}
    assert kinds == {shape.name for shape in SHAPES}


@pytest.mark.parametrize("text", LOOK_ALIKES)
def test_look_alikes_are_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("PGPASSWORD={}", "allinlowercase"),
        ("password={}", "short1"),
        ("PGPASSWORD={}", "MySecretPassword"),
        ("password: {}", "Blue.Heron42"),
        ('password = "{}"', "hashedPassword"),
        ("password={}", "$tartsWith4D0llar"),
        ("password={}", "8675309123"),
        ("passwd: {}", "Ab1,xyzPQ9921"),
        ('password: "{}"', "three plain words"),
        ("DB_PASS={}", "Zx81kkPq02mm"),
        ("postgres://u:{}@db/x", "ab/cd9Xk2"),
    ],
)
def test_any_assigned_password_is_masked(template, value):
    assert mask(template.format(value)) == template.format("[masked]")
