import json
import shlex
import sys
from pathlib import Path

import pytest


@pytest.fixture
def review(audit, sample):
    return lambda *arguments: audit(sample, "review", *arguments)


@pytest.fixture
def record(review):
    def give(**verdicts):
        Path("verdicts.json").write_text(json.dumps(verdicts))
        return review("--verdicts", "verdicts.json")

    return give


@pytest.fixture
def judged(audit, sample):
    return lambda *arguments: audit(sample, "memory", "--json", *arguments).json["judged"]


@pytest.fixture
def judge():
    """Writes a judge from lines of Python, which have the `page` and its new `labels`."""

    def write(*lines):
        opening = [
            "import json, os, re, sys, time",
            "page = sys.stdin.read()",
            "open('pages.txt', 'a').write(page)",
            "labels = re.findall(r'(?m)^new (\\w+)', page)",
        ]
        Path("judge.py").write_text("\n".join([*opening, *lines]))
        return shlex.join([sys.executable, "-S", "-X", "utf8", "judge.py"])

    return write
