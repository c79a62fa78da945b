import json
import random
import string
import unicodedata

import pytest

from honcho_audit.text.credential_values import Certainty
from honcho_audit.text.credentials import SHAPES, find_credentials, mask, mask_stored, mask_strictly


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
        ("https://discord.com/api/webhooks/112233445566778899/{}", 68),
        ("AIza{}", 35),
        ("123456789:AA{}", 33),
        ("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{}", 43),
        ("postgresql://app:{}@db:5432/app", 12),
        ("git clone https://{}@git.test/a.git", 40),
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
    assert any(found.certainty is Certainty.SURE for found in find_credentials(text))
    assert secret[-8:] not in mask(text)
    assert mask(mask(text)) == mask(text)


def test_every_shape_has_an_example():
    kinds = {c.kind for t, secret in SECRETS for c in find_credentials(t.format(secret))}
    assert kinds >= {shape.name for shape in SHAPES}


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


SENTENCES = r"""
mina's database password is {}
mina shared the router password {} with the agent
mina uses {} as the wifi password
mina uses {} as her password for the NAS
mina said that her new password for the mail server is {}
mina set the admin password to {} on Monday
mina's password was changed to {}
the password I use at work is {}, don't tell anyone
{} is my password
the passphrase is now {}
Password (staging): {}
password -> {}
PW {}
passcode = {}
creds: root / {}
password is ‘{}’
the password is:\n\n{}
<Password>{}</Password>
| Password | {} |
machine git.test login mina password {}
CREATE ROLE app LOGIN PASSWORD '{}';
alter user app identified by "{}";
mysqldump -h db -p{} app
docker login -u mina -p {} registry.test
redis-cli -h cache -a {} ping
echo '{}' | sudo -S true
requests.get(url, auth=("mina", "{}"))
비밀번호는 {}입니다
와이파이 비번 {}
민아는 비밀번호를 {}로 바꿨다
민아는 {}를 와이파이 비밀번호로 사용한다
Mein Passwort für den Router lautet {}.
Ich habe das Kennwort auf {} geändert
Mina verwendet {} als WLAN-Passwort
mon mot de passe est « {} »
le mot de passe du wifi : {}
mi contraseña es {}
Mina usa {} como contraseña del correo
a senha do banco é {}
la mia password è {}
мой пароль — {}
Пароль от почты {}
パスワードは{}です
パスワードを{}に変更しました
我的密码是{}。
我把密码改成{}了
mijn wachtwoord is {}
İş şifresi: {}
""".strip().splitlines()
VALUES = [noise(11), "marmot77", "Winter(1999)!", "k9;Lm,2x#Q", "%7hGt$2p", "Grün3r-Tee"]

PLAIN_TALK = """
I forgot my password yesterday
the password is stored in Vault
password reset flow
my password is wrong, and the new password is too short
The password is case-sensitive.
the password for user42 expired on 2026-03-01
reset the password on server01
mina uses 1Password as her password manager
mina uses Dashlane as a password manager
mina changed her password to something stronger
passwords are hashed with argon2id, not SHA-256
the password is 16 characters long
password rules are in docs/auth2.md, see SEC-1234
the password bug was fixed in commit 3f2a9c41d07b
node12 is asking for a password
<input type="password" name="pw2" required>
password = getpass("Password: ")
connect(user=user, password=args.password, port=5432)
pass: 120, fail: 0
pwd: /home/mina2/app
the key is to start early
the primary key is 3f2a9c41d07be8554c6f19e2ab7d30c5
pin numpy to 1.26.4
mysql -u root -p app && mkdir -p build2024
the login page broke on iPhone15
비밀번호는 변경했어요
비밀번호는 Dashlane에 저장되어 있어요
비밀번호는 12자 이상이어야 합니다
Das Passwort ist abgelaufen.
le mot de passe est obligatoire
la contraseña es incorrecta
a senha é fraca
la password è scaduta
пароль был изменён
パスワードを忘れました
密码是什么？
""".strip().splitlines()


@pytest.mark.parametrize("template", SENTENCES)
def test_a_value_in_a_sentence_is_masked_whole(template):
    template = template.replace("\\n", "\n")
    for value in VALUES:
        assert mask(template.format(value)) == template.format("[masked]")


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("my password is {}.", "swordfish"),
        ("mina uses {} as the wifi password", "swordfish"),
        ("I changed my password to {}", "swordfish"),
        ("the passphrase is {}", "purple otter canoe lamp"),
        ("the password is “{}”", "open sesame"),
        ("Mein Passwort ist {}", "Sonnenblume"),
        ("비번은 {}이야", "swordfish"),
        ("my PIN is {}", "4821"),
        ("MAPS_KEY={}", noise(32, "0123456789abcdef")),
        ("mina's key for the weather service is {}", noise(24)),
        ("API 키는 {}입니다", noise(24)),
        ("Passwort: {} (neu)", noise(900)),
        (unicodedata.normalize("NFD", "비번은 {}"), "marmot77"),
    ],
)
def test_words_numbers_and_keys_are_masked_where_they_are_stated(template, value):
    assert mask(template.format(value)) == template.format("[masked]")


@pytest.mark.parametrize("text", PLAIN_TALK)
def test_plain_talk_stays_readable(text):
    assert mask(text) == text


@pytest.mark.parametrize("text", ["I forgot my password", "the key is", "mina's login"])
def test_a_label_does_not_reach_into_the_next_json_field(text):
    line = json.dumps({"content": text, "session_id": noise(21)})
    assert mask(f"{line}\n{line}") == f"{line}\n{line}"


@pytest.mark.parametrize(
    ("text", "certainty"),
    [
        (f"mina uses {noise(20)} as the wifi password", Certainty.SURE),
        ("비번은 marmot77", Certainty.SURE),
        ("my password is swordfish.", Certainty.HIDE),
        ("my PIN is 4821", Certainty.HIDE),
    ],
)
def test_a_sentence_raises_an_alarm_only_for_a_value_that_is_no_word(text, certainty):
    assert max(found.certainty for found in find_credentials(text)) is certainty


def test_a_known_key_keeps_its_prefix():
    assert mask(f"the key is ghp_{noise(36)}") == "the key is ghp_[masked]"


def test_masking_twice_changes_nothing():
    pieces = " ".join(SENTENCES + PLAIN_TALK).split() + VALUES * 20
    chance = random.Random(0)
    for _ in range(1000):
        text = "".join(piece + chance.choice(["", " ", " "]) for piece in chance.sample(pieces, 12))
        assert mask(mask(text)) == mask(text) != "[masked]"


def test_strict_masking_hides_any_password_in_a_connection_string():
    assert mask_strictly("bad x=postgres:/u:a@b@db/x") == "bad x=postgres:/u:[masked]@db/x"


@pytest.mark.parametrize(
    ("template", "secret"), [*SECRETS, ("token={}", noise(24)), ("sshpass -p {} ssh", noise(9))]
)
def test_unspaced_text_right_before_it_hides_nothing(template, secret):
    assert secret not in mask(f"これを使って{template.format(secret)} ください")


HEX, URL_SAFE = "0123456789abcdef", string.ascii_letters + string.digits + "-_"
UUID = "-".join(noise(length, HEX) for length in (8, 4, 4, 4, 12))


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        *[(f"try {prefix}{{}} today", noise(36)) for prefix in ("", "zqx_", "ZQ.", "zq-live-")],
        ("try {} today", noise(130)),
        ("try zq_{} today", noise(43, URL_SAFE)),
        ("try {} today", noise(40, string.ascii_letters + string.digits + "+/")),
        ("try zq_v2_{} today", noise(64, HEX)),
        ("try sk_{} today", noise(48, HEX)),
        ("try sk-zq-{} today", UUID),
        ('{{"log": "keys:\\nghp_{}\\n"}}', noise(36)),
        ('{{\\"password\\":\\"{}\\"}}', noise(11)),
        ("\x1b[1;32mghp_{}\x1b[0m", noise(36)),
        ("password: \\u001b[1m{}\\u001b[0m", noise(11)),
        ("https://a.test/?next=x%20ghp_{}", noise(36)),
        ("https://{}@git.test/a.git", noise(40, HEX)),
        ("> -----BEGIN PRIVATE" + " KEY-----\n> {0}\n> {0}\n> aQ==", noise(64)),
        (" 7\t-----BEGIN EC PRIVATE" + " KEY-----\n 8\t{}\n 9\t-----END", noise(64)),
        ("-----BEGIN PGP PRIVATE" + " KEY BLOCK-----\nComment: made here\n\n{}", noise(64)),
        ('"-----BEGIN PRIVATE' + ' KEY-----\\r\\n{0}\\r\\n{0}\\r\\n"', noise(64)),
    ],
    ids=lambda value: ascii(value)[:16],
)
def test_an_unknown_or_wrapped_key_is_masked_and_raises_an_alarm(template, secret):
    text = template.format(secret)
    assert any(found.certainty > Certainty.HIDE for found in find_credentials(text))
    masked = mask_stored(text)
    assert not any(secret[at : at + 8] in masked for at in range(len(secret) - 7))


@pytest.mark.parametrize(
    "text",
    [
        *(f"fixed in {noise(40, HEX)}", f"sha256:{noise(64, HEX)}", UUID, f"deploy-{UUID}"),
        *(f"see {noise(21)}.", f"/var/cache/{noise(32, HEX)}/wheel-2.14.1-py3-none-any.whl"),
        *(
            f"sha512-{noise(86)}==",
            "AbstractSingletonProxyFactoryBean2",
            "x86_64-unknown-linux-gnu",
        ),
        *("TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384", "20260314T093000Z-nightly-backup-03.tar.gz"),
    ],
)
def test_hashes_ids_paths_and_names_stay_readable(text):
    assert mask_stored(text) == text


@pytest.mark.parametrize(
    "text",
    [f"toolu_01{noise(22)}", f"document id: {noise(44)}", f"data:image/png;base64,{noise(900)}"],
    ids=range(3),
)
def test_a_random_name_is_masked_to_be_safe_but_raises_no_alarm(text):
    assert {found.certainty for found in find_credentials(text)} == {Certainty.HIDE}


def test_a_random_name_of_a_session_stays_whole_in_our_own_sentences():
    assert mask(f"-s user_{noise(27)}") == f"-s user_{noise(27)}"


LAYOUTS = [
    "- name: SMTP_PASSWORD\n  value: {}",
    '{{"name": "SMTP_PASSWORD", "value": "{}"}}',
    "define('MAIL_PASSWORD', '{}');",
    'settings.get("password") or "{}"',
    "| site | password | note |\n|---|---|---|\n| shop | {} | old |",
    "site;password;note\nshop;{};old",
    "requirepass {}",
    "shop:{}@tcp(db:3306)/shop",
    "db.test:5432:shop:mina:{}",
    "user mina pass {}",
]


@pytest.mark.parametrize("template", LAYOUTS)
def test_a_value_is_known_by_its_place_and_raises_an_alarm(template):
    text = template.format("Marmot77k")
    assert mask(text) == template.format("[masked]")
    assert any(found.certainty is Certainty.SURE for found in find_credentials(text))


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("mina's password ({}) is old", "Marmot77k"),
        ("the passwords are [masked] and {}", "Marmot77k"),
        ('env.MAIL_PASS ?? "{}"', "Marmot77k"),
        ("salasana on {}", "Marmot77k"),
        ("Authorization: Basic {}", noise(16)),
        ("Cookie: theme=dark; session={}", noise(32, HEX)),
        ("seed phrase: {}", " ".join(["otter", "canoe", "lamp"] * 4)),
        ("recovery key: {}", "-".join(["483921"] * 8)),
    ],
)
def test_a_value_beside_its_label_is_masked(template, value):
    assert mask(template.format(value)) == template.format("[masked]")


@pytest.mark.parametrize(
    "template", ["PASSWORD={}", "PASSWORD='{}'", "my password is {}", "postgres://u:{}@db/x"]
)
@pytest.mark.parametrize("value", ["r4(Wq8)zNb2", "Hv3[k9Pw2xD", "[7Mq4!}b{Rt", "{Yb6k1Dw9sE"])
def test_a_bracket_does_not_make_a_password_code(template, value):
    assert mask(template.format(value)) == template.format("[masked]")


def test_a_generated_password_is_masked_without_a_label():
    alphabet = string.ascii_letters + string.digits + "!@#$%^&*"
    values = ["".join(random.Random(seed).choices(alphabet, k=24)) for seed in range(100)]
    assert sum(value in mask_stored(f"here you go {value}") for value in values) <= 3


@pytest.mark.parametrize(
    "text",
    [
        'fields = ["password", "phone"]',
        "비밀번호는 1Password에 있어",
        "the disk is ST4_ST4000VN008-2DR166_ZG-ZGY8K3QX7T",
    ],
)
def test_field_names_products_and_serial_numbers_raise_no_alarm(text):
    assert not any(found.certainty for found in find_credentials(text))
