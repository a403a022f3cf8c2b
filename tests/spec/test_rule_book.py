"""The rule book agrees with itself and with the code."""

import re
from collections import Counter

import pytest

from referee.engine.refusals import Reason
from referee.engine.rules import OPTIONS, PRESETS, allowed_values, value_text
from referee.options.house_rules import load_rules
from tests.needs import ROOT
from tests.spec.prose import RULE_BOOK, RULE_ID, SPEC, defined, examples, page

EVERY_RULE = defined(*sorted(path.name for path in SPEC.glob("*.md")))
EXAMPLES = examples("example") + examples("record")
NOT_RULES = re.compile(r"(UTF|SHA|ISO|RFC|CP|AES|BCP|P)-")


def cited(text):
    return {each for each in re.findall(rf"(?<![\w\[]){RULE_ID}\b", text) if not NOT_RULES.match(each)}


def table(name, first_heading):
    rows = re.search(rf"^\| {first_heading} \|.*\n.*\n((?:\|.*\n)+)", page(name), re.MULTILINE)[1]
    return [[cell.strip() for cell in row.replace("`", "").split("|")[1:-1]] for row in rows.splitlines()]


def test_no_id_is_given_twice():
    assert [rule for rule, times in Counter(EVERY_RULE).items() if times > 1] == []


def test_every_rule_has_an_example():
    assert set(defined(*RULE_BOOK)) == {example.rule for example in EXAMPLES}


def test_every_block_is_run():
    kinds = {kind for name in RULE_BOOK for kind in re.findall(r"^```(.*)\n(?s:.*?)^```", page(name), re.M)}
    assert kinds == {"example", "record", "toml"}


def test_a_lettered_rule_amends_one_that_exists():
    assert {rule[:-1] for rule in EVERY_RULE if rule[-1].islower()} <= set(defined("rules.md"))


@pytest.mark.parametrize("pattern", ["referee/**/*.py", "proto/**/*.proto", "spec/*.md", "docs/*.md"])
def test_every_id_that_is_cited_exists(pattern):
    lacking = {
        f"{path.relative_to(ROOT)}: {rule}"
        for path in ROOT.glob(pattern)
        for rule in cited(path.read_text(encoding="utf-8")) - set(EVERY_RULE)
    }
    assert lacking == set()


def test_citations_are_recognised():
    assert cited('Refused("x", "PLAY-3")  # BID-2a, in UTF-8, like [A-Z0-9]') == {"PLAY-3", "BID-2a"}


def test_every_reason_for_a_refusal_has_an_example():
    shown = re.findall(r"may not .*\(([A-Z_]+)", "\n".join(line for each in EXAMPLES for line in each.lines))
    assert set(shown) == set(Reason)


def test_the_standard_game_is_told_without_options():
    prose = re.sub(r"```.*?```", "", page("rules.md"), flags=re.DOTALL)
    assert [name for name in OPTIONS if f"`{name}" in prose] == []


def test_the_table_of_options_is_the_codes():
    standard = PRESETS["standard"].options()
    assert [row[:3] for row in table("options.md", "Option")] == [
        [name, value_text(standard[name]), allowed_values(name)] for name in OPTIONS
    ]


@pytest.mark.parametrize("row", table("options.md", "Option"), ids=lambda row: row[0])
def test_an_options_rules_show_each_of_its_values(row):
    name, standard, values, rules = row
    shown = set()
    for rule in rules.split(", "):
        text = "\n".join(line for each in EXAMPLES if each.rule == rule for line in each.lines)
        found = re.findall(rf"\b{name}=([\w-]+)", text)
        assert found, f"no example of {rule} sets {name}"
        shown.update(found)
    if not isinstance(OPTIONS[name], range):
        assert shown | {standard} == set(values.split(", "))


def test_the_table_of_presets_is_the_codes():
    written = {name: set(filter(None, text.split(", "))) for name, text, _ in table("presets.md", "Preset")}
    assert written == {
        name: {f"{k}={value_text(v)}" for k, v in rules.differences(PRESETS["standard"]).items()}
        for name, rules in PRESETS.items()
    }


def test_the_house_rules_file_is_read(tmp_path):
    path = tmp_path / "friday.toml"
    path.write_text(re.search(r"```toml\n(.*?)```", page("options.md"), re.DOTALL)[1])
    assert str(load_rules(str(path))) == "classic, min_bid=4, bidding=low-beats-high, dealer_may_match=true"


@pytest.mark.parametrize("name", [*RULE_BOOK, "README.md", "conformance.md"])
def test_links_lead_somewhere(name):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page(name)):
        assert (SPEC / (target or name)).exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", page(target or name), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
