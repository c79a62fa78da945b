import re
import shlex
from pathlib import Path

import pytest

from honcho_audit.cli.commands import COMMANDS
from honcho_audit.honcho.thresholds import Thresholds
from honcho_audit.settings.toml_file import KEYS, read_settings_file

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
MANUAL = "\n".join(PAGES.values())


def test_every_command_and_setting_is_in_the_manual():
    assert [name for name in COMMANDS if f"audit {name}" not in MANUAL] == []
    assert [key for key in KEYS if key not in PAGES["settings.md"]] == []
    for name, entry in Thresholds().described().items():
        assert re.search(rf"`{name}` \|.*\| {str(entry.value).lower()} \|", PAGES["settings.md"])


def test_every_toml_example_loads():
    examples = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    for example in examples:
        Path("example.toml").write_text(example)
        assert read_settings_file(Path("example.toml"))
    assert examples


def test_the_read_only_role_is_enough(audit, sample, load):
    database = load(sample)
    role = f"{database.keywords['dbname']}_role"
    script = re.search(r"```sql\n(.*?)```", PAGES["ci.md"], re.DOTALL)[1]
    database.sql(script.replace("honcho_audit", role).replace("ROLE postgres", "ROLE CURRENT_USER"))
    assert audit(database.changed(user=role, password="choose-a-password"), "check").code == 0


def test_every_link_leads_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.slow
def test_the_tutorial_prints_what_it_shows(audit):
    """A block that opens with `# NAME` is a file. Under a command, `...` stands for any lines."""
    shown = 0
    for kind, text in re.findall(
        r"```(sh|toml|console)\n(.*?)```", PAGES["tutorial.md"], re.DOTALL
    ):
        if name := re.match(r"# (\S+\.\w+)\n", text):
            Path(name[1]).write_text(text)
        for run in text.split("$ audit ")[1:] if kind == "console" else ():
            line, _, expected = run.partition("\n")
            pattern = ".*".join(map(re.escape, expected.split("...\n")))
            screen = audit(*shlex.split(line)).out
            assert re.fullmatch(pattern, screen, re.DOTALL), screen
            shown += 1
    assert shown >= 4
