"""The help, and a mistyped command."""

import re

import pytest

from referee.cli.parser import COMMANDS
from tests.cli.commands import run


def test_the_list_of_commands_cuts_no_sentence():
    shown = run("-h").stdout.partition("Commands:")[2]
    assert re.findall(r"^  (\w+)", shown, re.MULTILINE) == list(COMMANDS)
    assert "..." not in shown


@pytest.mark.parametrize(
    ("command", "arguments"), [("play", "[INVITE|TOKEN]"), ("audit", "FILE..."), ("bot", "INVITE|TOKEN")]
)
def test_arguments_are_named_as_in_the_manual(command, arguments):
    shown = run(command, "-h").stdout
    assert shown.startswith(f"Usage: referee {command} [OPTIONS] {arguments}\n")
    assert f"Arguments:\n  {arguments}  " in shown and "Options:\n  --" in shown


def test_a_mistyped_command_gets_the_nearest():
    result = run("sevre")
    assert result.returncode == 2 and "Did you mean 'serve'?" in result.stderr
    assert "Did you mean" not in run("banana").stderr
