import re
import subprocess
import sys

COMMANDS = (
    "app analyze insights report compare search train evaluate tune explain audit reproduce data "
    "models serve"
)


def test_help_lists_every_command_and_each_has_its_own(cli):
    listing = cli("--help").out.partition("Commands")[2]
    assert re.findall(r"^\W (\w+) ", listing, re.MULTILINE) == COMMANDS.split()
    for name in COMMANDS.split():
        assert f"{name} [OPTIONS]" in cli(name, "--help").out


def test_a_misspelt_command_is_refused(cli):
    outcome = cli("analyse", "reviews.csv")
    assert outcome.code == 2
    assert "No such command 'analyse'" in outcome.err


def test_a_command_imports_no_other():
    program = "import sys, arde.cli; arde.cli.make_app(['analyze']); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert [name for name in COMMANDS.split() if f"arde.cli.{name}" in imported] == ["analyze"]
    assert {"arde.insights.study", "arde.codebook.encoder"}.isdisjoint(imported)  # slow to import
