"""Setting up a channel's newspaper.

Words that could also be an edit, such as "add section", count only after "news".
"""

import asyncio
import re
from typing import Any

from agent import wording
from agent.command import Command, run_among
from agent.errors import FootnoteError
from agent.language import language_code, language_name
from agent.links import without_links
from agent.messages import Outcome
from agent.news import subscriptions
from agent.news.places import Place, country_of, read_place, zone_of
from agent.report.markdown import bullets, link, paragraphs
from agent.store import papers
from agent.store.papers import Paper, holder_of
from agent.text import clip, counted, escape
from agent.turn import Turn

MOST_SECTIONS, MOST_FEEDS = 8, 20
MAX_NAME_CHARS = 60
HOW = (
    "Change them with `news set name to …`, `news set sections to …`, `news add section …`, "
    "`news set language to …`, `news set country to …`, `news set time zone to …`, `add feed URL` "
    "or `remove feed 1`. For a standing order, say `news every weekday at 8:00 Berlin time`, and "
    "`subscriptions` to see them."
)
_SET = r"(?:(?:set|change) )?(?:the |our )?"
_TO = r"(?: to | is |: ?| ?= ?)"


async def settings(turn: Turn) -> Outcome:
    paper = await _paper(turn)
    lines = [
        f"Sections: {escape(', '.join(paper.sections))}",
        f"Country: {escape(paper.country) or 'not set, so there is no national news'}",
        f"Time zone: {escape(paper.zone) or 'not set, so UTC'}",
        f"Language: {language_name(paper.language) if paper.language else 'that of the request'}",
        *(f"Feed {n}: {link(escape(url), url)}" for n, url in enumerate(paper.feeds, 1)),
    ]
    return Outcome(message=paragraphs(f"**{escape(paper.name)}**", bullets(lines), HOW))


async def set_name(turn: Turn, name: str) -> Outcome:
    if not (name := _name(name)):
        raise FootnoteError('What should it be called? Say "news set name to The Harbour Post".')
    return await _change(turn, f"The paper is now called {name}.", name=name)


async def change_sections(turn: Turn, verb: str | None, listed: str) -> Outcome:
    named = [*filter(None, map(_name, re.split(r",(?: and )?|;| and (?!.*,)", listed)))]
    present, verb = (await _paper(turn)).sections, (verb or "set").lower()
    if verb in ("remove", "drop"):
        gone = {name.casefold().removesuffix("s") for name in named}
        named = [name for name in present if name.casefold().removesuffix("s") not in gone]
        if len(named) == len(present):
            raise FootnoteError(f"There is no such section. The paper has: {', '.join(present)}.")
    elif verb == "add":
        named = [*present, *named]
    sections = [*{name.casefold(): name[:1].upper() + name[1:] for name in named}.values()]
    if not 0 < len(sections) <= MOST_SECTIONS:
        raise FootnoteError(f"A paper has from one to {MOST_SECTIONS} sections. Nothing changed.")
    return await _change(turn, f"The sections are now: {', '.join(sections)}.", sections=sections)


async def set_language(turn: Turn, name: str) -> Outcome:
    if not (code := language_code(name)):
        raise FootnoteError(f"I don't know the language “{name}”. Give its ISO code, such as de.")
    return await _change(turn, f"The paper is now in {language_name(code)}.", language=code)


async def add_feeds(turn: Turn, text: str) -> Outcome:
    present, urls = (await _paper(turn)).feeds, wording.links(text)
    if not urls:
        raise FootnoteError('Give the feed\'s whole address: "add feed https://…".')
    if len({*present, *urls}) > MOST_FEEDS:
        raise FootnoteError(
            f'A paper takes {MOST_FEEDS} feeds. Say "feeds", and remove some first.'
        )
    good, lines = [], []
    read = await asyncio.gather(*map(turn.web.feed, urls), return_exceptions=True)
    for url, entries in zip(urls, read, strict=True):
        if isinstance(entries, FootnoteError):
            lines.append(f"Not added. {entries}")
        elif isinstance(entries, BaseException):
            raise entries
        else:
            good.append(url)
            lines.append(f"Added {url}, which has {counted(len(entries), 'entry', 'entries')}.")
    feeds = [*dict.fromkeys([*(await _paper(turn)).feeds, *good])]
    outcome = await _change(turn, "\n\n".join(lines), feeds=feeds)
    return outcome.but(status="done" if good else "failed")


async def remove_feed(turn: Turn, which: str) -> Outcome:
    feeds = (await _paper(turn)).feeds
    numbered = {str(number): url for number, url in enumerate(feeds, 1)}
    named = [url for url in feeds if which.casefold() in url.casefold() and not which.isdigit()]
    url = numbered.get(which) or (which if which in feeds else named[0] if len(named) == 1 else "")
    if not url:
        raise FootnoteError('Which feed? Say "feeds" to see them, then "remove feed 1".')
    return await _change(turn, f"Removed {url}.", feeds=[each for each in feeds if each != url])


async def set_place(turn: Turn, text: str) -> Outcome | None:
    if place := read_place(text):
        return await _move(turn, place)
    if re.match(r"(?:set|change) |.*[:=]", text, re.I):
        raise FootnoteError(
            "I don't know that place. Give a country's English name, and a capital city or a zone "
            'such as Europe/Berlin: "Germany, Berlin time".'
        )
    return None  # "Country music" is a topic.


async def answer_place(turn: Turn, prefix: str | None, text: str) -> Outcome | None:
    """The answer to the question beside the first edition. In `/news Japan`, Japan is a topic."""
    names_zone = re.search(r"/|\btime\b|\butc\b", text, re.I)
    in_edition = not prefix and turn.report and turn.report.kind == "news"
    if not (in_edition or (prefix and names_zone)) or not (place := read_place(text)):
        return None
    if not (names_zone or place.country) and language_code(text.split()[-1]):
        return None  # "In German" asks for a translation.
    paper = await _paper(turn)
    return await _move(turn, place) if names_zone or not (paper.country and paper.zone) else None


async def _move(turn: Turn, place: Place) -> Outcome:
    paper = await _paper(turn)
    country = place.country or paper.country or country_of(place)
    zone = place.zone or paper.zone or zone_of(place)
    await subscriptions.follow_zone(turn, zone or "UTC")
    said = [
        f"National news is from {country}." if country else "For national news, name a country.",
        f"The paper goes by {zone} time." if zone else "Which time zone? Name a city in it.",
    ]
    return await _change(turn, " ".join(said), country=country, zone=zone, asked_place=True)


async def _paper(turn: Turn) -> Paper:
    return await papers.get(turn.db, holder_of(turn.request))


async def _change(turn: Turn, said: str, **changes: Any) -> Outcome:
    await papers.change(turn.db, holder_of(turn.request), **changes)
    return Outcome(message=escape(said))


def _name(text: str) -> str:
    return clip(without_links(text).strip("\"“”' "), MAX_NAME_CHARS)


_SETTINGS = tuple(
    Command(pattern, run, needs_report=False, typed_only=run in (add_feeds, remove_feed))
    for pattern, run in (
        (r"news (?:show )?(?:settings|sections|help)|(?:news )?(?:list |show )?feeds", settings),
        (rf"news {_SET}(?:paper['’]?s? )?name{_TO}(.+)", set_name),
        (r"(?:news )?(?:call|name|rename) (?:the|our) newspaper (?:to |as )?(.+)", set_name),
        (r"news (?:call|name|rename) (?:the|our) paper (?:to |as )?(.+)", set_name),
        (r"news set name (.+)", set_name),
        (r"news (add|remove|drop|set) (?:the |a )?sections?(?: to |:? )(.+)", change_sections),
        (r"news (add|remove|drop) (?:the |a )?(.+) section", change_sections),
        (rf"news {_SET}()sections{_TO}(.+)", change_sections),
        (rf"news {_SET}language{_TO}(.+)", set_language),
        (r"(?:news )?add (?:the |this |these )?(?:rss |atom )?feeds?\b:?(.*)", add_feeds),
        (r"(?:news )?(?:remove|delete|drop) (?:the )?feed (\S+)", remove_feed),
        (rf"news ({_SET}(?:country|time ?zone)\b.+)", set_place),
        (r"(set (?:the |our )?(?:country|time ?zone)\b.+)", set_place),
        (r"(news )?(.{2,80})", answer_place),
    )
)
COMMANDS = (*_SETTINGS, *subscriptions.COMMANDS)


async def run_command(turn: Turn, text: str, *, typed: bool = True) -> Outcome | None:
    """Run what follows `/news`, if that is a command and no wish for an edition."""
    return await run_among(COMMANDS, turn, f"news {text.removeprefix('news ')}", typed=typed)
