from agent.text import escape
from bot.slack.text import content, to_slack


def test_markdown_passes_through_as_it_is():
    markdown = (
        "## Costs\n\nCheap [\\[1\\]](https://a.example/a_b) and 2 \\* 3.\n\n"
        "| a | b |\n|---|---|\n| 1 | 2 |\n\n```html\n<!DOCTYPE html>\n\n<p>\\<</p>\n```"
    )

    assert to_slack(markdown) == [markdown]


def test_lines_stay_apart():
    story = "## Sport\n**A win**\nBy four seconds.\n*one outlet*"
    already_apart = "Facts:\n- one\n  1. two\n\n> three  \n> four\\\n> five"

    assert to_slack(story) == ["## Sport\n**A win**  \nBy four seconds.  \n*one outlet*"]
    assert to_slack(already_apart) == [already_apart]


def test_an_angle_bracket_is_shown_without_a_backslash():
    assert to_slack(escape("p < 0.05, C:\\<b>")) == ["p <\u200b 0.05, C:\\\\<\u200bb>"]


def test_the_notification_is_short_plain_text():
    text = "# **R&D** \\[1\\] [costs](https://a.example)\n\n" + "屋上緑化" * 2000
    notification = content(text)["text"]

    assert notification.startswith("R&amp;D [1] costs 屋上")
    assert len(notification.encode()) < 4000
