"""A draft while the edits of one message are made to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from agent import wording
from agent.assignments import Assignment, Task
from agent.errors import FootnoteError
from agent.record import Record
from agent.report.frame import FRAME_ROLES
from agent.report.model import Report, Section
from agent.report.naming import likeliest_section, sections_by_name
from agent.routes import Edit
from agent.text import counted
from agent.turn import Turn


class Unclear(FootnoteError):
    """An edit that cannot be made as asked. The message is a question for the user."""


class Prepared(Record):
    """A revision as it waits for its branches."""

    report: Report  # May hold new sections that are still empty.
    remarks: tuple[str, ...] = ()
    reframe: bool = False
    renew: tuple[str, ...] = ()


@dataclass
class Revision:
    turn: Turn
    original: Report
    report: Report
    edits: Sequence[Edit]
    assignments: dict[str, Assignment] = field(default_factory=dict)  # By section id.
    remarks: list[str] = field(default_factory=list)
    reframe: bool = False  # The summary, key facts and conclusion are to be written anew.
    renew: list[str] = field(default_factory=list)  # Sentences of those to refresh in any case.
    became: dict[str, list[str]] = field(default_factory=dict)  # Merged or split sections, by id.

    def named(self, edit: Edit) -> list[Section]:
        """The sections that an edit names, as they are now. Numbers are those the user saw."""
        known = sections_by_name(self.original)
        if "all" in edit.sections:
            return self.report.body
        names = [name for name in dict.fromkeys(edit.sections) if name != "title"]
        for name in names:
            if name not in known:
                count = counted(len(self.original.numbered), "section")
                raise Unclear(f"The report has {count} and no section {name}. Which do you mean?")
        now = {section.id: section for section in self.report.sections}
        ids = [key for name in names for key in self.became.get(known[name].id, [known[name].id])]
        return [now[key] for key in dict.fromkeys(ids) if key in now]

    def required(self, edit: Edit) -> list[Section]:
        if edit.sections == ("title",):
            raise Unclear("What should the new title be?")
        if not edit.sections:
            raise Unclear("Which section do you mean? Give me its number or its heading.")
        return self.named(edit)

    def likeliest(self, edit: Edit) -> Section:
        """The one section that an edit is about: as named, or else the one that has its words."""
        if "all" not in edit.sections and (named := self.named(edit)):
            return named[0]
        words = f"{edit.replaces} {edit.text} {self.turn.request.text}"
        return likeliest_section(self.report, words) or (self.report.prose or self.report.body)[-1]

    @property
    def frame(self) -> list[Section]:
        return [section for section in self.report.sections if section.role in FRAME_ROLES]

    def replace(self, old: Section, *new: Section) -> None:
        sections = [
            s for each in self.report.sections for s in (new if each.id == old.id else [each])
        ]
        self.report = self.report.but(sections=sections)

    def insert(self, section: Section, position: int) -> None:
        """Put a section at a position in the body, from 1; at its end for any other number."""
        sections = [each for each in self.report.sections if each.id != section.id]
        body = [at for at, each in enumerate(sections) if each.role == "body"]
        before_body = sum(each.role in ("summary", "key_facts") for each in sections)
        end = body[-1] + 1 if body else before_body
        sections.insert(body[position - 1] if 1 <= position <= len(body) else end, section)
        self.report = self.report.but(sections=sections)

    def new_section(self, heading: str, scope: str = "") -> Section:
        taken = {section.id for section in (*self.original.sections, *self.report.sections)}
        number = next(n for n in range(len(self.original.body) + 1, 9999) if f"s{n}" not in taken)
        return Section(id=f"s{number}", heading=heading, scope=scope)

    def rebrief(self, **changes: Any) -> None:
        self.report = self.report.but(brief=self.report.brief.but(**changes))

    def assign(
        self,
        section: Section,
        task: Task,
        words: int,
        instruction: str,
        *,
        lookups: Sequence[str] = (),
        new_facts: bool = False,
        given: Sequence[str] = (),
    ) -> None:
        """Give a section to a writer. Several wishes for one section become one rewrite."""
        if section.fixed:
            self.remarks.append(f"I left “{section.heading}” as it is, since it is not prose.")
            return
        if earlier := self.assignments.get(section.id):
            instruction = f"{earlier.instruction} Also: {instruction}"
            lookups, given = [*earlier.lookups, *lookups], [*earlier.given, *given]
            new_facts = new_facts or earlier.web != "never"
            if task == earlier.task == "extend":
                words += earlier.words
            elif earlier.task == "write":
                task, words = "write", earlier.words
            elif not task == earlier.task == "patch":
                growth = _growth(earlier.task, earlier.words, section) + _growth(
                    task, words, section
                )
                task, words = "rewrite", max(section.words + growth, 20)
        in_body = section.role == "body"
        self.assignments[section.id] = Assignment(
            section=section,
            task=task if in_body or task != "extend" else "rewrite",
            words=words if in_body or task != "extend" else section.words + words,
            instruction=instruction,
            lookups=tuple(lookups) if in_body or new_facts else (),
            given=tuple(given),
            web="fallback" if new_facts and self.turn.may_use_web(self.report) else "never",
            public_scope=wording.without_addresses(self.turn.request.text),
        )


def _growth(task: Task, words: int, section: Section) -> int:
    return words if task == "extend" else words - section.words if task == "rewrite" else 0
