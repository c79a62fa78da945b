import json

import pytest
from jsonschema import Draft202012Validator

from tests.generated import ROOT, assert_current
from tests.manual.schema import Schema

SNAPSHOTS = sorted(ROOT.glob("tests/snapshots/expected/*.json"))


@pytest.fixture(scope="module")
def validator():
    return Draft202012Validator(Schema(closed=True).document())


def test_the_schema_is_current():
    schema = Schema(closed=False).document()
    Draft202012Validator.check_schema(schema)
    assert_current(ROOT / "docs/schema.json", json.dumps(schema, indent=1) + "\n")


@pytest.mark.parametrize("path", SNAPSHOTS, ids=lambda path: path.stem)
def test_it_describes_every_key_of_each_snapshot(validator, path):
    validator.validate(json.loads(path.read_text()))


@pytest.mark.parametrize("change", [{"verdict": "kept"}, {"surprise": 1}, {"findings": None}])
def test_it_can_refuse(validator, change):
    trace = json.loads((ROOT / "tests/snapshots/expected/trace.json").read_text())
    assert not validator.is_valid(trace | change)
