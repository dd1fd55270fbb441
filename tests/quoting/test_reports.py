"""Whole turns with no model."""

import pytest

from tests.fakes.desk import open_desk
from tests.fakes.pages import PAGES
from tests.fakes.web import Paper

TREES = ["ash", "oak", "elm", "yew", "fir", "lime", "pine", "plum", "pear", "beech", "birch", "box"]
SURVEY = {
    "Birds": "Wardens ringed {n} young wrens that had nested in the old {tree} by the gate.",
    "Insects": "Under the bark of one fallen {tree} there lived some {n} kinds of beetles.",
    "Mammals": "Night cameras caught {n} voles feeding on the seeds below a single {tree} tree.",
}


def chapter(number, title):
    facts = [SURVEY[title].format(n=100 * number + n, tree=tree) for n, tree in enumerate(TREES)]
    return f"{number}. {title}\n\n{' '.join(facts)}\n\n"


@pytest.fixture
async def desk(db, monkeypatch):
    async with open_desk(db, monkeypatch.setenv, PAGES, model=False) as desk:
        yield desk


def texts(section):
    return [sentence.text for sentence in section.sentences]


async def test_a_summary_has_the_documents_headings_and_a_section_grows_from_its_chapter(desk):
    survey = "".join(chapter(number, title) for number, title in enumerate(SURVEY, 1))
    attach = {"survey.txt": survey.encode()}
    first = (await desk.research("Summarise this survey", attach=attach, words=400)).report
    assert [section.heading for section in first.body] == list(SURVEY)
    longer = (await desk.say("expand the insects section")).report.body[1]
    assert longer.words > first.body[1].words
    assert all("beetles" in text for text in texts(longer))
    assert (await desk.say("section 2 is way too long")).report.body[1].words < longer.words


async def test_a_comparison_quotes_each_file_on_the_point_asked(desk):
    attach = {
        "mill.txt": b"The rent is 900 euros a month. The roof was mended last year.",
        "barn.txt": b"The doors are painted green. Tenants pay a rent of 700 euros.",
    }
    report = (await desk.research("Compare these two contracts on rent", attach=attach)).report
    assert [section.heading for section in report.body] == list(attach)
    assert "The rent is 900 euros a month." in texts(report.body[0])
    assert "Tenants pay a rent of 700 euros." in texts(report.body[1])


async def test_a_short_question_about_the_attachment_is_answered_in_other_words_too(desk):
    attach = {"offer.txt": b"The costs come to 14,750 euros.\n\nThe noise is 39 dB at night."}
    dropped = await desk.say("", attach=attach)
    assert "no report to work it into" in (await desk.say("work it in")).message
    outcome = await desk.research("What does the attached file say about costs?")
    assert (dropped.status, outcome.status) == ("done", "done")
    assert "14,750 euros" in outcome.message
    assert "39 dB" in (await desk.say("How noisy is it?")).message
    assert not desk.web.queries


async def test_a_near_miss_is_not_passed_off_as_the_answer(desk):
    attach = {"rules.txt": b"Every tenant must have insurance against fire."}
    outcome = await desk.research("Is there pet insurance? No web.", attach=attach)
    assert outcome.report.title == "Is there pet insurance?"
    assert "no quotation mentions “pet”" in outcome.message


async def test_limits_on_the_search_are_kept_out_of_the_query_and_named_when_nothing_is_found(desk):
    outcome = await desk.research("heat pump noise, only from nowhere.example, from the last week")
    assert set(desk.web.queries) == {"heat pump noise"}
    assert "nothing on this at nowhere.example from the last 7 days" in outcome.message


async def test_a_request_for_papers_searches_them_and_flags_a_retracted_one(desk, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_SOURCES", "tavily,openalex")
    await desk.restart()
    abstract = "Zinc lozenges cured colds within one day in all adults."
    desk.web.papers.append(Paper("Zinc cures colds", abstract, doi="10.1000/z", retracted=True))
    outcome = await desk.research("What do papers say about zinc and colds?")
    assert abstract in outcome.message
    assert "RETRACTED" in outcome.message


LEASES = {
    "mill.txt": b"The rent is 900 euros a month. The roof is of slate. A deposit is due in May.",
    "barn.txt": b"Tenants pay a rent of 700 euros. It is a low rent compared to most. "
    b"The doors are green. No deposit is asked for.",
}


@pytest.mark.parametrize("files", ["these two leases", "Mill and Barn"])
async def test_a_comparison_sets_the_files_side_by_side_on_each_point_listed(desk, files):
    report = (await desk.research(f"Compare {files}: rent, deposit", attach=LEASES)).report
    assert [section.heading for section in report.body] == [
        f"{point}: {name}" for point in ("Rent", "Deposit") for name in LEASES
    ]
    assert "No deposit is asked for." in texts(report.body[3])
    assert not desk.web.queries


async def test_an_answer_is_from_the_file_named_and_admits_a_near_miss(desk):
    await desk.research("Compare these two leases on rent", attach=LEASES)
    answer = (await desk.say("Can you tell me the rent of the Barn?")).message
    assert answer.startswith("Tenants pay a rent of 700 euros.")
    assert "900" not in answer and "may not be" not in answer
    assert "no quotation mentions “leak”" in (await desk.say("Does the roof leak?")).message
    assert "try those that a source would use" in (await desk.say("Who is the owner?")).message


async def test_plain_words_need_no_model_and_a_title_that_lost_its_ground_is_pointed_out(desk):
    first = (await desk.research("Compare these two leases on rent", attach=LEASES)).report
    assert (await desk.say("get rid of section 2")).report.body == first.body[:1]
    undone = await desk.say("go back")
    assert undone.report == first
    assert undone.message.startswith("Undid “get rid of section 2”.")
    assert (await desk.say('call it "Compare the barn"')).report.title == "Compare the barn"
    assert "The title still says “barn”," in (await desk.say("drop source 2")).message
    assert "Choose one of" in (await desk.say("export xlsx")).message


async def test_a_sum_of_money_does_not_make_a_sentence_the_answer(desk):
    ruling = (
        b"The hearing was held in June. Both sides had their say. The panel decided to allow it. "
        b"One tenant decided to pay $50 for a view."
    )
    await desk.research("Summarise this", attach={"ruling.txt": ruling})
    assert (await desk.say("What was decided?")).message.startswith("The panel decided")


@pytest.mark.parametrize(
    ("request_", "is_whole"),
    [
        ("Summarise this for a child", True),
        ("Summarise the lease", True),
        ("Summarise what it says about the roof", False),
        ("Summarise the part on the roof", False),
        ("Summarise this in 1,000 words focusing on the roof", False),
    ],
)
async def test_a_summary_keeps_to_what_is_singled_out(desk, request_, is_whole):
    lease = f"{chapter(1, 'Birds')}2. Repairs\n\nThe landlord mends the roof every spring."
    report = (await desk.research(request_, attach={"lease.txt": lease.encode()})).report
    said = " ".join(sentence.text for sentence in report.sentences)
    assert said.count("wrens") > 3 if is_whole else "roof" in said
    assert is_whole or said.count("wrens") <= 1  # A long answer may take in a neighbour.


async def test_two_points_need_no_comma_and_a_short_report_stays_as_it_is(desk):
    report = (await desk.research("Compare these on rent and deposit", attach=LEASES)).report
    assert report.body[-1].heading == "Deposit: barn.txt"
    await desk.research("Summarise this", attach={"hut.txt": b"The hut has one room in all."})
    outcome = await desk.say("shorten")
    assert outcome.report is None
    assert "You asked" not in outcome.message


async def test_a_password_is_no_topic(desk):
    outcome = await desk.say("The password is hunter2")
    assert "can't unlock" in outcome.message
    assert outcome.usage.searches == 0
