import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sentree
from sentree.views.terminal import NARROWEST, TerminalView


def shown(document, **options):
    return [line.plain for line in TerminalView(**options).lines(document)]


def test_marks_tell_the_sentiment_without_colour():
    lines = shown(sentree.analyze("The acting is wonderful. The plot is terrible."))
    assert {line[6] for line in lines if line.endswith("JJ wonderful")} == {"+"}
    assert {line[6] for line in lines if line.endswith("JJ terrible")} == {"-"}


def test_the_verdict_and_every_reason_come_last(long_document):
    lines, reasons = shown(long_document, width=300), long_document.reasons()
    assert reasons
    assert lines[-len(reasons) - 2].startswith(f"Overall: {long_document.label} ")
    assert [line[9:] for line in lines[-len(reasons) :]] == [reason.text for reason in reasons]


@pytest.mark.parametrize("width", [30, 40, 80])
@pytest.mark.parametrize("every_node", [False, True])
def test_a_long_sentence_fits_and_each_word_is_on_a_branch(long_document, width, every_node):
    lines = list(TerminalView(width=width, every_node=every_node).lines(long_document))
    assert max(line.cell_len for line in lines) <= width
    whole = "\n".join(line.plain for line in lines)
    branches = whole[whole.index("├") : whole.index("Overall")]
    words = [one.text for one in long_document.sentences[0].walk() if one.text.isalpha() and not one.children]
    assert [word for word in words if word not in branches] == []


def test_a_branch_too_deep_for_the_width_goes_on_below(long_document):
    whole = "\n".join(shown(long_document, width=34, every_node=True))
    assert whole.index("─ [1] ") < whole.index("[1] continued")


def test_every_node_has_a_line_only_if_asked(long_document):
    nodes = len(list(long_document.sentences[0].walk()))
    assert shown(long_document, width=400, every_node=True).index("") == nodes
    assert shown(long_document, width=400).index("") < nodes * 0.75


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_it_keeps_to_the_terminals_characters(long_document, encoding):
    whole = "\n".join(shown(long_document, encoding=encoding))
    assert whole.encode(encoding, "ignore").decode(encoding) == whole
    assert r"\U0001f621" in whole
    assert r"\u2" not in whole


def test_controls_are_spelled_out_and_rich_markup_is_left_alone(nasty_document):
    whole = "\n".join(shown(nasty_document, width=400))
    assert all(spelled in whole for spelled in [r"\x1b[2J", r"\x9b", r"\u202e", r"\ud83d", "[bold]"])


@given(st.text(st.characters(), max_size=60), st.integers(1, 60), st.sampled_from(["utf-8", "ascii"]))
def test_any_text_fits_and_holds_no_control(text, width, encoding):
    for line in TerminalView(width=width, encoding=encoding).lines(sentree.analyze(text)):
        assert line.cell_len <= max(width, NARROWEST)
        assert not {"Cc", "Cs"} & set(map(unicodedata.category, line.plain))
