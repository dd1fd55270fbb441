import re

import pytest

from tests.settings_pages import PAGES, ROOT, groups

DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("name", PAGES)
def test_the_settings_pages_match_the_settings(name):
    assert (ROOT / name).read_text("utf-8") == PAGES[name](), "Run `make settings`."


def test_every_setting_that_the_docs_name_exists():
    known = {name for _, variables in groups() for name, *_ in variables}
    named = {
        name
        for page in DOCS
        for name in re.findall(
            r"\b(?:FOOTNOTE|SLACK|DISCORD)_[A-Z_]*[A-Z]\b", page.read_text("utf-8")
        )
    }
    assert named <= known


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_to_a_heading_finds_it():
    links = [
        (page.parent / target if target else page, anchor)
        for page in DOCS
        for target, anchor in re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", page.read_text("utf-8"))
    ]
    assert links
    assert [(page.name, anchor) for page, anchor in links if anchor not in anchors(page)] == []


def test_every_link_between_the_docs_leads_somewhere_and_every_page_is_linked():
    targets = {
        (page.parent / target).resolve()
        for page in DOCS
        for target in re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", page.read_text("utf-8"))
    }
    assert [target for target in targets if not target.exists()] == []
    assert set(DOCS[1:]) <= targets
