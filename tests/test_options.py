import pytest

from referee import Malformed, Rules
from referee.engine.rules import OPTIONS, PRESETS
from referee.options.house_rules import MAX_RULES_CHARACTERS, load_rules, parse_settings
from referee.options.sheet import rule_sheet

CLEAN = 'preset = "classic"\nbidding = "low-beats-high"\nmin_bid = 4\ndealer_may_match = true\n'
MEANT = Rules.preset("classic", bidding="low-beats-high", min_bid=4, dealer_may_match=True)


@pytest.fixture
def load(tmp_path):
    def from_file(content, *settings):
        path = tmp_path / "house.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_rules(str(path), settings)

    return from_file


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-16"),
        ("# Caf\xe9 rules\n" + CLEAN).encode("cp1252"),
        CLEAN.replace("low-beats-high", "low_beats_high"),
        CLEAN.replace("low-beats-high", "Low-Beats-High"),
        CLEAN.replace("-", "\u2013"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace('"', ""),
        CLEAN.replace('= "', "= “").replace('"', "”"),
        CLEAN.replace(" =", ":"),
        CLEAN.replace("_", " ").upper(),
        CLEAN.replace("\n", "  # agreed\n\n").replace("true", "Yes"),
        CLEAN.replace("bidding", "[options]\nbidding"),
        "[rules]\n" + CLEAN.replace("true", "True"),
        CLEAN + "min_bid = 4\n",
        f"```toml\n{CLEAN}```\n",
    ],
)
def test_a_file_is_read_as_meant(load, content):
    assert load(content) == MEANT


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("min_bidd = 4", "house.toml: 'min_bidd' is not an option. Did you mean min_bid?"),
        ('prest = "classic"', "'prest' is not an option. Did you mean preset?"),
        ("low_beats_high = true", 'is a value, not an option. Write bidding = "low-beats-high".'),
        ('preset = "clasic"', "Did you mean classic?"),
        ("min_bid = 9", "min_bid cannot be 9. Allowed: 1 to 7."),
        ("min_bid = 4.5", "min_bid cannot be 4.5."),
        ("min_bid = 4 5", "min_bid cannot be '4 5'."),
        ("jokers = true", "jokers cannot be True."),
        ("min_bid = [4]", "min_bid cannot be [4]."),
        ('sport = "often"', "Allowed: never, trump, always."),
        ("kitty = false", "kitty = false needs jokers = 0"),
        ("min_bid = 4\nmin_bid = 5", "min_bid is given twice"),
        ("min_bid = 4\nMin-Bid = 5", "min_bid is given twice"),
        ("Friday night\nmin_bid = 4", "Line 1, 'Friday night', is not a setting."),
        ("target = 5\nmin_bid =", "Line 2, 'min_bid =', is not a setting."),
        ("[scoring]\ntarget = 5", "'scoring' is not an option."),
        ("# nothing yet\n", "holds no rules"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        pytest.param("#" * (MAX_RULES_CHARACTERS + 1), "at most 65,536 characters", id="long"),
        pytest.param("target = " + "[" * 5000, "Line 1", id="deep"),
        pytest.param("target = " + "9" * 5000, "Line 1", id="huge number"),
        pytest.param("target = 0x" + "f" * 5000, "Line 1", id="huge hex"),
        pytest.param("a" + ".a" * 20000 + " = 1", "Line 1", id="dotted"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(load, content, message):
    with pytest.raises(Malformed) as caught:
        load(content)
    assert message in str(caught.value)


def test_settings_go_on_top_and_may_complete_a_file(load):
    assert load(CLEAN, "Min-Bid = 5").min_bid == 5
    assert load("kitty = false", "jokers=0") == Rules(kitty=False, jokers=0)


def test_a_bad_value_is_blamed_on_where_it_was_written(load):
    with pytest.raises(Malformed, match=r"toml: target cannot be -7"):
        load("target = -7")
    with pytest.raises(Malformed, match="target cannot be 'x'"):
        parse_settings(["target=x"])


def test_names():
    assert load_rules(None) == Rules()
    assert load_rules("Blind_Kitty", ["target=9"]) == Rules.preset("blind-kitty", target=9)
    assert load_rules(str(MEANT)) == MEANT


def test_a_preset_wins_over_a_file_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("classic", "ours"):
        (tmp_path / name).write_text("target = 21")
    assert [load_rules(name).target for name in ("classic", "./classic", "ours")] == [7, 21, 21]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("strait", "Did you mean straight?"),
        ("absent.toml", "no rules file 'absent.toml'"),
        (".", "directory"),
    ],
)
def test_a_bad_name(name, message):
    with pytest.raises(Malformed, match=message):
        load_rules(name)


def test_settings():
    assert parse_settings(["Min-Bid=4, target = 9", 'sport="trump"']) == {
        "min_bid": "4",
        "target": "9",
        "sport": "trump",
    }


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["target"], "OPTION=VALUE"),
        (["taget=5"], "Did you mean target"),
        (["target=5", "TARGET=9"], "twice"),
        (["preset=classic"], "A preset is not an option"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(Malformed, match=message):
        parse_settings(settings)


def words(rules):
    """The sheet without its title, which repeats the options."""
    return " ".join(rule_sheet(rules).split("\n\n", 1)[1].split())


@pytest.mark.parametrize("name", OPTIONS)
def test_each_value_of_an_option_reads_differently(name):
    base = Rules(jokers=0 if name == "kitty" else 2, max_hands=int(name == "target"))
    values = OPTIONS[name][:7]
    assert len({words(base.amended({name: value})) for value in values}) == len(values)


def test_the_sheet_says_what_the_rules_are():
    text = words(PRESETS["every-trick"])
    for sentence in (
        "Bids run from 1 to 6",
        "nobody's book",
        "Downtown: 2 3 4 ... K A.",
        "score the number bid",
    ):
        assert sentence in text


def test_the_sheet_leaves_out_what_does_not_apply():
    text = words(PRESETS["straight"])
    assert "13 each and no kitty" in text
    assert "Kitty" not in text
    assert "Jokers" not in text


def test_the_wordiest_sheet_fits_a_page():
    settings = (
        "bidding=level-and-direction, dealer_may_match=true, sport=trump, kitty_book=first-trick, "
        "downtown_ace=bidder-chooses, first_lead=left-of-dealer, no_trump_jokers=must-shed, "
        "no_trump_joker_lead=last-resort, defenders=over-six, no_trump_multiplier=2, boston_points=100, "
        "max_hands=100, max_sets=10, target=100, set=to-defenders, all_pass=redeal"
    )
    lines = rule_sheet(load_rules(None, [settings])).splitlines()
    assert len(lines) <= 60
    assert max(map(len, lines)) <= 80
