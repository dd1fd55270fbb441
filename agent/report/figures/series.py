"""A chart's rows as series, grouped so that only like units share an axis."""

import re
from dataclasses import dataclass

from agent.evidence.checks.number_words import scale_of
from agent.report.figures.scene import COLOURS, MUTED, Box, Label, Scene, measured
from agent.report.figures.values import UNIT_SIGNS, Unclear, Value, read_column
from agent.report.model import Table

# Beyond this, the smaller of two series would be a flat line beside the larger.
MAX_SIZE_RATIO = 25
_HEADER_UNIT = re.compile(r"[(（\[](.*)[)）\]]|(?:, | in )(.*)$")


@dataclass(frozen=True)
class Series:
    name: str
    values: list[Value | None]
    colour: str

    @property
    def largest(self) -> Value:
        return max(filter(None, self.values), key=lambda value: abs(value.number))

    @property
    def unit(self) -> tuple[str, ...]:
        name = self.name.lower()
        stated = _HEADER_UNIT.search(name)
        words = re.findall(rf"[{UNIT_SIGNS}][a-z]*|\w+", name)
        hints = [word for word in words if word[0] in UNIT_SIGNS or scale_of(word, ())]
        return (self.largest.unit, stated[1] or stated[2] or "" if stated else "", *hints)


def read_panels(table: Table, language: str) -> list[list[Series]]:
    """The table's number columns; each inner list shares one scale."""
    _, *columns = zip(*(row.cells for row in table.sentences), strict=True)
    if not 0 < len(columns) <= len(COLOURS):
        raise Unclear
    panels: list[list[Series]] = []
    for name, cells, colour in zip(table.header[1:], columns, COLOURS, strict=False):
        series = Series(name, read_column(cells, language), colour)
        shared = next((panel for panel in panels if _fits(series, panel)), None)
        if shared:
            shared.append(series)
        else:
            panels.append([series])
    return panels


def _fits(series: Series, panel: list[Series]) -> bool:
    """Nothing but zeros is flat on any scale, and so needs none of its own."""
    sizes = [size for each in (*panel, series) if (size := abs(each.largest.number))] or [0]
    return series.unit == panel[0].unit and max(sizes) <= min(sizes) * MAX_SIZE_RATIO


def span(panel: list[Series]) -> tuple[float, float]:
    numbers = [value.number for series in panel for value in series.values if value]
    return min(numbers), max(numbers)


def add_legend(scene: Scene, panel: list[Series], language: str, start: float = 0) -> None:
    """Name the panel's series, with their units, below what the scene holds so far."""
    swatch = 14 if len(panel) > 1 else 0
    room = scene.width - start - swatch
    names = measured([Label(one.name, room, size=9.5, colour=MUTED) for one in panel], language)
    x, row_height = start, 0.0
    for series, name in zip(panel, names, strict=True):
        if x > start and x + swatch + name.width > scene.width:
            x, scene.height, row_height = start, scene.height + row_height + 4, 0
        if swatch:
            scene.add(Box(x, scene.height + 0.5, 9, 9, series.colour, radius=2))
        scene.add(name.at(x + swatch, scene.height + name.height / 2))
        x, row_height = x + swatch + name.width + 16, max(row_height, name.height)
    scene.height += row_height + 9
