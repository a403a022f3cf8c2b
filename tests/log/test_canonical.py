import pytest
import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.log.canonical import canonical, read_object
from tests.engine.table import complaint

keys = st.sampled_from(["", "a", "a_b", "a1", "ab", "B", "NS"])
texts = st.sampled_from(["", "zoë", '"\\/', "\n\x1f\x7f", "🂡"])
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**14) + 1, 10**15 - 1) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=60)
@given(st.dictionaries(keys, values, max_size=3))
def test_it_is_rfc_8785_and_reads_back(value):
    assert canonical(value).encode() == rfc8785.dumps(value)
    assert read_object(canonical(value)) == value


def test_every_character_that_might_be_escaped():
    text = "".join(map(chr, [*range(0x100), 0x2028, 0x2029, 0xFEFF, 0xFFFF, 0x1F0A1]))
    assert canonical(text).encode() == rfc8785.dumps(text)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"a":1,"b":{"c":1,"c":1}}', "the key 'c' appears twice"),
        ('{"a":1.0}', "'1.0' is not a whole number"),
        ('{"a":1e3}', "'1e3' is not a whole number"),
        ('{"a":NaN}', "'NaN' is not a whole number"),
        ('{"a":-0}', "the number '-0' is out of range"),
        ('{"a":1000000000000000}', "the number '1000000000000000' is out of range"),
        (r'{"a":"\ud800"}', "it holds text that is not Unicode"),
        ("[]", "it is not a JSON object"),
        ('{"a":1} x', "it is not JSON (Extra data: column 9)"),
        pytest.param('{"a":' + "[" * 16 + "]" * 16 + "}", "it is nested more than 16 deep", id="deep"),
        pytest.param("[" * 16_000, "it is nested more than 16 deep", id="deeper"),
        pytest.param(" " * 16_385, "the line is longer than 16,384 characters", id="long"),
    ],
)
def test_what_is_refused(line, cause):
    assert complaint(read_object, line) == cause


def test_brackets_in_text_are_not_nesting():
    assert read_object('{"id":"\\"' + "[{" * 20 + '"}') == {"id": '"' + "[{" * 20}
