import subprocess
import sys

from typer.testing import CliRunner

from referee.cli.parser import app


def test_the_default_is_standard():
    assert CliRunner().invoke(app, ["rules"]).stdout.startswith("Bid Whist rules: standard\n")


def test_a_file_with_settings(tmp_path):
    path = tmp_path / "friday.toml"
    path.write_bytes('preset = "classic"\r\nbidding = "Low_Beats_High"\r\n'.encode("utf-8-sig"))
    result = CliRunner().invoke(app, ["rules", str(path), "--set", "target=9", "--set", "min_bid=4"])
    text = " ".join(result.stdout.split())
    assert result.exit_code == 0
    for sentence in ("Bids run from 4 to 7", "downtown beats uptown", "reaches 9 or falls to -9"):
        assert sentence in text


def test_a_misspelt_option_is_one_line():
    command = [sys.executable, "-m", "referee", "rules", "--set", "jokrs=1"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr == "referee: 'jokrs' is not an option. Did you mean jokers?\n"
