"""What is read by rule, even when there is a model."""

import pytest

from agent.quoting.router import read_exactly
from tests.fakes import reports

REPORT = reports.research()


def read(message):
    route = read_exactly(message, REPORT)
    return route and [(edit.op, *edit.sections, edit.text) for edit in route.edits]


@pytest.mark.parametrize("marks", ['""', "“”"])
@pytest.mark.parametrize("words", ["Save and remove 2", "Buy it; move 2 to 1", "Fit it. Drop 3"])
def test_quoted_words_are_never_a_wish(words, marks):
    quoted = words.join(marks)
    assert read(f"rename 1 to {quoted}") == [("retitle", "1", words)]
    assert read(f"add {quoted} to section 1, then remove 3") == [
        ("dictate", "1", words),
        ("remove", "3", ""),
    ]


@pytest.mark.parametrize(
    "message",
    [
        'rename 1 to "Save and remove 2',
        'rename 1 to "Costs" and put it first',
        'add "One." to 1 and "Two." to 2',
        "remove 2?",
    ],
)
def test_what_is_open_to_doubt_is_left_to_the_model(message):
    assert read(message) is None


def test_a_polite_question_is_a_wish():
    assert read("Could you remove 2?") == read("no, remove 2") == [("remove", "2", "")]


def test_nothing_comes_before_the_first_place():
    assert read_exactly("move 2 to 0", REPORT).edits[0].number == 1
