import io
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest
import typst
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from agent.report import figures
from agent.report.figures import draw, sketch, typesetter
from agent.report.figures.scene import Box, Label, Line
from agent.report.figures.series import read_panels
from tests.fakes import reports
from tests.fakes.reports import RESULTS, table

REPORT = reports.research()


def shapes(scene, kind):
    return [shape for shape in scene.shapes if isinstance(shape, kind)]


def overlap(a, b):
    return (
        a.x < b.x + b.width
        and b.x < a.x + a.width
        and a.y < b.y + b.height
        and b.y < a.y + a.height
    )


def assert_legible(scene):
    labels = shapes(scene, Label)
    assert not [(a.text, b.text) for a, b in combinations(labels, 2) if overlap(a, b)]
    for shape in labels + shapes(scene, Box):
        assert -1 <= shape.x <= scene.width + 1 - shape.width
        assert -1 <= shape.y <= scene.height + 1 - shape.height


def test_bars_are_in_proportion_and_print_their_cells():
    rows = ["North | $1.2bn", "South | ($300m)", "East | n/a", "West | $600m"]
    scene = sketch(table("bar_chart", "Region | Profit", rows), "en")
    north, south, west = shapes(scene, Box)
    assert north.width == pytest.approx(2 * west.width) == pytest.approx(4 * south.width)
    assert south.x + south.width == pytest.approx(north.x)
    assert {"$1.2bn", "($300m)", "Profit", "East"} <= {one.text for one in shapes(scene, Label)}
    assert_legible(scene)


def test_bars_grow_leftward_in_a_right_to_left_report():
    short, long = shapes(sketch(table("bar_chart", "a | b", ["x | 1", "y | 2"]), "ar"), Box)
    assert long.x < short.x
    assert long.x + long.width == pytest.approx(short.x + short.width)


def test_a_line_meets_its_axis_and_breaks_at_a_missing_value():
    rows = ["2019 | $0.5bn", "2020 | $1bn", "2021 | n/a", "2022 | $2,000m"]
    scene = sketch(table("line_chart", "Year | Sales", rows), "en")
    first, second = [line.points for line in shapes(scene, Line) if line.thickness > 1]
    ticks = {label.text: label.y + label.height / 2 for label in shapes(scene, Label)}
    assert [y for _, y in first] == pytest.approx([ticks["$500m"], ticks["$1,000m"]])
    assert len(second) == 1
    assert_legible(scene)


@pytest.mark.parametrize(
    ("header", "row", "sizes"),
    [
        ("Firm | 2023 | 2024", "A | 10 | 12", [2]),
        ("Firm | Sales ($m) | Profit ($m) | Margin (%)", "A | 40 | 10 | 25", [2, 1]),
        ("Firm | Sales $m | Profit $bn", "A | 40 | 10", [1, 1]),
        ("Firm | Sales | Growth", "A | $40 | 10%", [1, 1]),
        ("Town | People | Schools", "A | 90,000 | 12", [1, 1]),
        ("Desk | Bad | Good | Neither", "World | 0 | 2 | 3", [3]),
        ("Desk | Bad | Good | Readers", "World | 0 | 2 | 3000", [2, 1]),
    ],
)
def test_only_like_units_share_a_scale(header, row, sizes):
    assert [*map(len, read_panels(table("bar_chart", header, [row]), "en"))] == sizes


@settings(max_examples=12)
@given(
    st.lists(
        st.tuples(
            st.integers(0, 7), st.sampled_from(["", "feeds", "is checked by"]), st.integers(0, 7)
        ),
        min_size=1,
        max_size=12,
        unique=True,
    )
)
def test_every_arrow_of_any_diagram_ends_at_its_box(arrows):
    rows = [f"Step {start} | {label} | Step {end}" for start, label, end in arrows]
    scene = sketch(table("diagram", "a | b | c", rows), "en")
    assert_legible(scene)
    names = [label.text for label in shapes(scene, Label) if label.bold]
    boxes = dict(zip(names, shapes(scene, Box), strict=True))
    tips = [line.points[0] for line in shapes(scene, Line) if line.filled]
    assert not any(overlap(a, b) for a, b in combinations(boxes.values(), 2))
    for (_, _, end), (x, y) in zip(arrows, tips, strict=True):
        assert overlap(boxes[f"Step {end}"], Box(x - 0.1, y - 0.1, 0.2, 0.2, ""))


@pytest.mark.parametrize(
    ("kind", "header", "rows"),
    [
        ("table", "a | b", ["x | 1"]),
        ("bar_chart", "a | b", []),
        ("bar_chart", "a", ["x"]),
        ("bar_chart", "a | b", ["x | 1", "y | many"]),
        ("bar_chart", "a | b", ["x | 1", "y | 2 | 3"]),
        ("bar_chart", "a | b", [f"x | {n}" for n in range(60)]),
        ("line_chart", "a | b", ["2020 | 1"]),
        ("diagram", "a | b", ["x | y"]),
        ("diagram", "a | b | c", [f"{n} | to | {n + 1}" for n in range(30)]),
    ],
)
def test_rows_that_cannot_be_drawn_stay_a_table(kind, header, rows):
    assert draw(table(kind, header, rows), REPORT) is None


@pytest.mark.parametrize("kind", ["bar_chart", "line_chart"])
@pytest.mark.parametrize("cells", [("0", "0"), ("5", "5"), ("-3", "-3"), ("0.0001", "0.0002")])
def test_flat_and_tiny_values_are_drawn(kind, cells):
    assert_legible(sketch(table(kind, "a | b", [f"x | {cells[0]}", f"y | {cells[1]}"]), "en"))


def test_a_script_without_a_font_is_not_drawn_as_boxes(monkeypatch):
    monkeypatch.setattr(typesetter, "fonts", lambda: typst.Fonts(include_system_fonts=False))
    assert draw(table("bar_chart", "a | b", ["住宅 | 1"]), REPORT) is None
    assert draw(table("bar_chart", "a | b", ["Дом | 1"]), REPORT)


def test_a_drawing_carries_its_caption_signs_and_sources(monkeypatch):
    chart = table("bar_chart", "Built | Efficiency", ["Old | 2.9"], RESULTS, caption="By age")
    guess = reports.said("New | 3.1", verdict="unchecked")
    real, asked = figures.render, {}
    monkeypatch.setattr(figures, "render", lambda *a, **k: asked.update(k) or real(*a, **k))
    drawing = draw(chart.but(sentences=[*chart.sentences, guess]), REPORT)
    assert Image.open(io.BytesIO(drawing.png)).width > 1000
    assert drawing.alt == "By age. Built: Efficiency; Old: 2.9; New: 3.1"
    assert asked == {
        "caption": "By age (unchecked)",
        "footer": ["[1, p. 14] Northfield heat pump trial: final report"],
    }


def test_threads_draw_the_same_pictures():
    charts = [table("bar_chart", "a | b", [f"{reports.MARKUP} | {n}"]) for n in (1, 2)] * 2
    with ThreadPoolExecutor(4) as pool:
        one, two, one_again, two_again = pool.map(lambda chart: draw(chart, REPORT).png, charts)
    assert one == one_again != two == two_again
