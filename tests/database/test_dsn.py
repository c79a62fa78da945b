from urllib.parse import urlencode

import pytest

from honcho_audit.errors import UsageError
from honcho_audit.sources.database.dsn import parse_dsn

URL = "postgresql://postgres.ref:hunter2@db.example:6543/postgres"


@pytest.mark.parametrize(
    ("query", "passed_on"),
    [
        ("pgbouncer=true&connection_limit=1", {}),
        ("sslmode=require&supa=base-pooler.x", {"sslmode": "require"}),
        ("channel_binding=require&pool_timeout=15", {"channel_binding": "require"}),
        ("options=endpoint%3Dep-1&schema=public", {"options": "endpoint=ep-1"}),
    ],
)
def test_urls_as_hosts_hand_them_out(query, passed_on):
    plain = parse_dsn(URL, "--dsn").keywords
    assert parse_dsn(f"{URL}?{query}", "--dsn").keywords == plain | passed_on


@pytest.mark.parametrize("login", ["", "me@", "me:hunter2@"])
@pytest.mark.parametrize("address", ["db", "db:6543", "db:6543/x", "[::1]:6543/x"])
def test_an_at_sign_in_a_parameter_does_not_move_the_host(login, address):
    url = f"postgresql://{login}{address}"
    keywords = parse_dsn(f"{url}?application_name=me@laptop", "--dsn").keywords
    assert keywords == parse_dsn(url, "--dsn").keywords | {"application_name": "me@laptop"}


@pytest.mark.parametrize(
    ("dsn", "words"),
    [
        (f"{URL}?pgbouncer=true&sslaccept=strict", "unknown parameter, sslaccept."),
        ("host=db password='hunter2' sslmod=require", "unknown parameter, sslmod."),
        ("postgresql://db/x?password=hunter2&port=1&tls=on", "unknown parameter, tls."),
        ("host=db password=a hunter2=b", "right after its password"),
        ("postgresql://db/x?password=a&hunter2=b", "right after its password"),
        ("postgresql://me:a@b?hunter2=c@db/x", "%40"),
        ("postgresql://me:12/a?hunter2=c@db/x", "%40"),
        ('DATABASE_URL="postgresql://me:hunter2@db/x"', "starts with a variable's name"),
        (f"jdbc:{URL}?ssl=true", "not a Postgres URL"),
    ],
)
def test_an_unknown_parameter_is_named_unless_it_may_be_a_password(dsn, words):
    with pytest.raises(UsageError) as raised:
        parse_dsn(dsn, "--dsn")
    assert words in str(raised.value) and "hunter2" not in str(raised.value)


def test_the_urls_schema_chooses_among_several(audit, sample, new_database):
    database, before = new_database(), len(sample.tables["messages"])
    database.load(sample.dump("one"))
    sample.say("chat", "ada", "One more.")
    database.load(sample.dump("two"))
    url = f"postgresql://?{urlencode(database.keywords)}&pgbouncer=true&schema="

    def read(schema, *more):
        return audit("messages", "--json", "--dsn", url + schema, *more)

    assert (read("two").json["total"], read("two").json["warnings"]) == (before + 1, [])
    overruled = read("two", "--schema", "one").json
    assert overruled["total"] == before and "not the URL's two" in overruled["warnings"][0]
    assert "schema=" in read("public").err
