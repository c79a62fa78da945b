"""Findings, leads and caveats have one shape, and sentences stay where the manual puts them."""

import ast
import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

import honcho_audit
from honcho_audit.concerns import AuditCommand, NextStep
from honcho_audit.honcho import Drawer, Repair
from honcho_audit.present.sentences.next_steps import advice
from honcho_audit.service.run import Request, run
from honcho_audit.sources.demo.builder import UNSET
from honcho_audit.states import Action, Strength
from tests.examples import EXAMPLES, healthy
from tests.generated import ROOT

SOURCE = Path(honcho_audit.__file__).parent
WITHOUT_SENTENCES = ("analysis", "answers", "honcho", "service", "policy.py", "baseline")
# Other programs' wording, which it looks for, and shell commands.
QUOTES_OTHERS = ("honcho/markers.py", "honcho/api.py")


def concerns(database, command, **options):
    return run(
        Request(command, {"dsn": database.dsn, "as_of": "latest", **options})
    ).answer.concerns


def test_a_finding_and_a_caveat_have_an_identity_rows_a_strength_and_a_next_step(load):
    sample = healthy()
    EXAMPLES["split-drawer"](sample, True)
    sample.session("other", {"ada": UNSET})
    database = load(sample)
    (finding,) = concerns(database, "check", only=["split-drawer"])
    (caveat,) = concerns(database, "trace", terms=["rye"])
    assert (finding.strength, caveat.strength) == (Strength.PROVEN, Strength.POSSIBLE)
    assert (list(finding.rows), list(caveat.rows)) == (["session"], ["observation"])
    assert finding.next_step.command == AuditCommand(["config"], "home")
    assert caveat.next_step.command.words == ("trace", f"--id={caveat.rows['observation'][0]}")
    (again,) = concerns(database, "trace", terms=["rye bread"])
    assert caveat.identities == again.identities != finding.identities


def test_a_lead_has_that_shape_too(load):
    sample = healthy()
    EXAMPLES["wrong-speaker"](sample, True)
    finding, *guesses = concerns(load(sample), "memory")
    (lead,) = [guess for guess in guesses if guess.name == "doubt"]
    assert (finding.strength, lead.strength) == (Strength.LIKELY, Strength.POSSIBLE)
    assert set(lead.rows["observation"]) <= set(finding.doubted_observations)
    assert lead.next_step.command.words == ("plan", f"--forget-id={lead.keys[0]}")
    assert not set(lead.identities) & set(finding.identities)


def test_the_wheel_has_every_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    folders = (path.parent.relative_to(SOURCE.parent) for path in SOURCE.rglob("__init__.py"))
    assert {".".join(folder.parts) for folder in folders} <= {
        *project["tool"]["setuptools"]["packages"]
    }


def test_no_class_name_is_defined_twice():
    trees = [ast.parse(path.read_text()) for path in SOURCE.rglob("*.py")]
    names = Counter(n.name for tree in trees for n in tree.body if isinstance(n, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("action", Action)
def test_every_action_has_words(action):
    drawer = Drawer("home", "bot", "ada")
    step = NextStep(action, AuditCommand(["drawers"]), ["x"], drawer, Repair(ask=[drawer]))
    assert re.fullmatch(r"[^{}]+(\.|: audit drawers)", advice([step]))


def texts_in(node):
    """Its string literals, apart from docstrings, errors, patterns and progress lines."""
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    called = getattr(node.func, "attr", "") if isinstance(node, ast.Call) else ""
    if is_docstring or isinstance(node, ast.Raise) or called in ("compile", "info"):
        return
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "x" for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    else:
        for child in ast.iter_child_nodes(node):
            yield from texts_in(child)


def test_sentences_stand_only_in_present_and_beside_their_check():
    found = []
    for path in sorted(SOURCE.rglob("*.py")):
        name = str(path.relative_to(SOURCE))
        if name.startswith(WITHOUT_SENTENCES) and name not in QUOTES_OTHERS:
            texts = texts_in(ast.parse(path.read_text()))
            found += [(name, text) for text in texts if re.search(r"(\w+ ){3}.*[.:;]", text)]
    assert found == []
