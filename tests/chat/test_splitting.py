import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.chat.markup import unformat
from bot.chat.splitting import length, split

LINK = r"[\[2, p. 14\]](https://a.example/a_(b))"
PIECES = ["word ", "Stop. ", "\n", "\n\n", "- ", "😀", "屋上緑化。", f"{LINK} ", r"\* ", "`a b` "]


@given(st.lists(st.sampled_from(PIECES), max_size=200).map("".join), st.integers(130, 400))
def test_prose_fits_loses_nothing_and_keeps_its_spans_whole(text, limit):
    parts = split(text, limit)

    assert all(0 < length(part) <= limit for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())
    for span in (LINK, r"\*", "`a b`"):
        assert sum(part.count(span) for part in parts) == text.count(span)


@given(st.lists(st.text("ab`~|-\n #\\[]()😀", max_size=90), max_size=8).map("\n".join))
def test_any_text_fits(text):
    assert all(length(part) <= 40 for part in split(text, 40))


def test_a_cut_falls_after_a_sentence_and_its_citation():
    parts = split(r"Pumps are cheap to run. \[1\] They hum. " * 20, 200)

    assert all(part.strip().endswith("hum.") for part in parts)


@pytest.mark.parametrize("between", [" ", "\n> "])
def test_a_quotation_that_is_cut_goes_on_as_one(between):
    parts = split("> " + between.join(["The tenant pays."] * 20), 100)

    assert len(parts) > 3
    assert all(part.startswith("> The tenant") for part in parts)


def test_a_heading_stays_with_what_follows_it():
    assert split(f"{'a' * 80}\n\n## Costs\n\n{'b' * 60}", 100) == [
        "a" * 80,
        f"## Costs\n\n{'b' * 60}",
    ]


def test_long_code_is_closed_and_opened_again_with_its_blank_lines_and_indents():
    code = "\n".join(f"def f{n}():\n\n    return {n}" for n in range(30))
    parts = split(f"```python\n{code}\n```", 200)

    assert "\n".join(re.fullmatch(r"(?s)```python\n(.*)\n```", p)[1] for p in parts) == code


def test_a_long_table_repeats_its_header():
    header, rows = "| n | m |\n|---|---|\n", [f"| {n} | {n} |" for n in range(50)]
    parts = split(header + "\n".join(rows), 150)

    assert all(part.startswith(header) for part in parts)
    assert [row for part in parts for row in part.split("\n")[2:]] == rows


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("`undo`", "undo"),
        ("make **this** *shorter*, _much_ ~~longer~~", "make this shorter, much longer"),
        ("2*3*4, a * b * c, snake_case_name, __init__, ~5 to ~10", None),
        ("https://a.example/_x_/*y*", None),
        ("```\n*kept*\n```", None),
    ],
)
def test_emphasis_is_dropped_from_what_people_type(typed, meant):
    assert unformat(typed) == (meant or typed)
