"""What a search matches does not depend on the database's locale."""

import pytest

from tests.schemas import only_3_6
from tests.text import test_matching

pytestmark = pytest.mark.slow


@only_3_6
@pytest.mark.parametrize(
    ("postgres", "locale"), [(15, "C"), (18, "en_US.utf8")], indirect=["postgres"]
)
def test_postgres_agrees_with_python(postgres, sample, locale):
    with postgres.admin.scratch(f"LOCALE '{locale}'") as database:
        test_matching.assert_postgres_agrees(
            lambda sample: database.load(sample.dump()), sample, seed=locale
        )
