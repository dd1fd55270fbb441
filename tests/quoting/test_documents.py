"""What is quoted from a document, and under which headings."""

import pytest

from agent.documents import Document, Page, Source
from agent.evidence.passages import split
from agent.quoting.chapters import chapters_of
from agent.quoting.lines import lines_of, with_asides_asked_for
from agent.quoting.picking import pick
from agent.quoting.subject import is_about_the_whole, lookup, subject, unmet

FINDING = "Hedges along the northern fields sheltered twice as many wrens as fences did."
MORE = "Most of the nests were found in hawthorn that had not been cut for three years or longer."


def lines(*pages):
    source = Source(title="Hedges", file="hedges.pdf")
    numbered = [Page(number=n, text=text) for n, text in enumerate(pages, 1)]
    return lines_of(split(Document(source=source, pages=numbered)))


def quoted(found, question=""):
    return {quote.text for quote in pick(found, subject(question), 500, ())}


@pytest.mark.parametrize("question", ["", "wrens and hedges"])
@pytest.mark.parametrize(
    "aside",
    [
        "Fig. 2. Wrens counted in the hedges. Each dot is one of the wrens.",
        "Table 3: Wrens in the hedges by month of the year.",
        "FN4. The wrens of the hedges were not counted in winter.",
        "²The wrens of the hedges were not counted in winter.",
        "[7] Lark and Finch. Wrens in the hedges of the north.",
        "Lark, A. B., Finch, C. et al. (2019). Wrens in the hedges of the north. Birds 4(2): 1-9.",
        "References\nLark and Finch. The wrens in the hedges of the north.",
    ],
)
def test_captions_footnotes_and_references_are_not_findings(aside, question):
    assert quoted(lines(f"{FINDING}\n{aside}"), question) == {FINDING}


def test_a_caption_is_quoted_when_it_is_asked_about():
    found = lines(
        f"{FINDING}\nFig. 2. Wrens counted in the hedges.\nFig. 3. Owls seen in the barn."
    )
    question = lookup("What does Figure 2 show?")
    assert quoted(with_asides_asked_for(found, question), question) == {
        "Wrens counted in the hedges."
    }


def test_text_goes_on_after_the_acknowledgements():
    found = lines(f"Acknowledgements\nWe thank all the farmers for their tea.\nResults\n{FINDING}")
    assert quoted(found) == {FINDING}


def test_the_rest_of_a_sentence_from_the_page_before_is_not_quoted():
    found = lines(
        "The counts were made by volunteers who had all been trained by the",
        f"Wildlife Trust in the spring before the survey. {FINDING}",
    )
    assert quoted(found) == {FINDING}


def test_chapters_follow_the_top_level_of_numbered_headings():
    found = lines(
        f"Abstract—{FINDING}\nI. INTRODUCTION\n{MORE}",
        f"II. COUNTS BY GPS Each nest was mapped by GPS.\n1. Spring\n{MORE}\n2. Summer\n{MORE}",
        f"3. Autumn\n{MORE}\nIII. CONCLUSION\n{FINDING}",
    )
    titles = [chapter.title for chapter in chapters_of(found)]
    assert titles == ["Abstract", "Introduction", "Counts by GPS", "Conclusion"]


def test_labelled_chapters_count_though_a_long_annex_follows_them():
    items = [f"Item {n}. {title}\n{MORE}" for n, title in enumerate(["Land", "Birds", "Funds"], 1)]
    found = lines(*items, *[FINDING] * 9)
    assert [chapter.title for chapter in chapters_of(found)] == ["Land", "Birds", "Funds"]


def test_an_unnumbered_heading_does_not_claim_distant_pages():
    found = lines(f"Nesting\n{MORE}", FINDING, FINDING, f"Cutting\n{MORE}")
    assert [chapter.title for chapter in chapters_of(found)] == ["Nesting", "", "Cutting"]


@pytest.mark.parametrize(
    ("adjective", "noun"), [("noisy", "noise"), ("risky", "risks"), ("expensive", "cost")]
)
def test_an_adjective_finds_its_noun(adjective, noun):
    assert subject(f"How {adjective} is it?") == subject(noun)


def test_a_party_is_no_part():
    assert subject("party") != subject("part")


@pytest.mark.parametrize(
    ("request_", "whole"),
    [
        ("Summarise this annual report", True),
        ("Summarise the judgment", True),
        ("Compare these two contracts", True),
        ("What are the differences between these files?", True),
        ("Summarise the risks in this paper", False),
        ("Compare these two contracts on rent", False),
        ("What does the attached PDF say about costs?", False),
        ("Is this pump noisy?", False),
    ],
)
def test_a_request_is_about_the_whole_unless_it_singles_something_out(request_, whole):
    assert is_about_the_whole(request_) is whole


def test_words_that_an_answer_lacks_are_named_when_they_are_half_the_question():
    assert unmet("Do owls or bats use hedges?", FINDING) == ["owls", "bats"]
    assert unmet("Do hedges shelter wrens in winter?", FINDING) == []
