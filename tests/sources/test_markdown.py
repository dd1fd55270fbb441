import pytest

from agent.sources.markdown import page_text

PAGE = """\
[Skip to content](#main)

[![Logo](/logo.png)](/)

* [Home](/)
* [Our products](/products "Products")

[News](/news) | [About us](/about) | Contact

## [Heat pumps](#heat-pumps)

A **ground-source** pump is _quiet_,[[1]](#note-1) says the [agency](https://a.example/x_(y)).
- It lasts [20 years](/life).

| Model | Price (EUR) |
|:--|--:|
| [Alpha](/alpha) | 9,000 |

```python
if cold:
    heat(*rooms, **options)
```
---
1. [Related: boilers explained in ten minutes](/boilers)
https://a.example/share

© 2026 Example Ltd. All rights reserved.
"""


def test_a_page_loses_its_furniture_and_keeps_its_words():
    assert page_text(PAGE).split("\n") == [
        "Heat pumps",
        "A ground-source pump is quiet, says the agency.",
        "It lasts 20 years.",
        "Model | Price (EUR)",
        "Model: Alpha | Price (EUR): 9,000",
        "if cold:",
        "    heat(*rooms, **options)",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "So 2*3*4 is 24, and 5 * 6 * 7 is 210.",
        "Call __init__ or snake_case_name with <|endoftext|> and a <div>.",
        "-5 degrees is cold.\n#1 is the best.\n3. A numbered step",
        "AT&T pays &copy fees, see https://a.example/_a_/b?c=1&reg=2 for more.",
        r"Take {a}_{1} \\ {b}_{2} as given.",
        "Flour\nSugar\nEggs",
        "屋上緑化の維持費は安い。\n次の段落。",
    ],
)
def test_plain_text_is_left_as_it_is(text):
    assert page_text(text) == text


def test_a_table_reads_as_it_does_in_a_file():
    table = "| (in millions) | 2022 | 2021 |\n|---|---|---|\n| Sales | 66 | 62 |"
    assert page_text(table).endswith("\nSales | 2022: 66 | 2021: 62 (in millions)")
    assert page_text("| [Home](/) | [Shop](/shop) |\n| [Help](/help) | |") == ""


def test_wrapped_lines_become_one_paragraph():
    lines = ["The committee met in the spring and agreed that all of the", "pumps should go."]
    assert page_text("\r\n".join(lines)) == " ".join(lines)


def test_code_in_a_sentence_keeps_its_symbols():
    assert page_text(r"Pass `*a*` \[not\] **this** &amp; that.") == "Pass *a* [not] this & that."
