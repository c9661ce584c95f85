"""Notes as teachers write them. All of these are model-written."""

from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail_core.adapters import parse_course, read_course
from sail_core.errors import InputError

TODAY = date(2026, 3, 1)


def asked(notes):
    return [f"{fact.cue} | {fact.object}" for fact in parse_course(f"# Unit\n{notes}")]


@pytest.mark.parametrize(
    "point",
    [
        "The Calvin cycle runs in | the stroma",
        "Red blood cells carry | oxygen",
        "Bile emulsifies | fats",
        "Competitive inhibitors occupy | the active site",
        "Demand curves slope | downward",
        "Correlation does not imply | causation",
        "Louis XVI was executed in | January 1793",
        "Ice floats because | it is less dense than water",
        "If the net force is zero, velocity stays | constant",
        "Heavy debt from | the American war",
        "Osmosis: | the diffusion of water across a membrane",
        "Why is the sky blue? | Short waves scatter more",
        "Magnification = | image size / actual size",
        "Higher temperature → | more collisions",
        "`xs.sort()` sorts in place and returns | `None`",
        "The derivative of x**2 is | 2*x",
        "The volume of a box is | a*b*c",
        "`range(5)` stops before | 5",
        "A compiler turns the whole source program into | machine code before it is run",
        "The mode is | the value that turns up most often when all the data are counted",
        "Bloody Sunday happened in | 1905",
        "Tides are due to | the Moon's gravity",
    ],
)
def test_a_bullet_is_cut_before_what_it_says(point):
    assert asked(f"- {point.replace(' | ', ' ')}") == [point]


@pytest.mark.parametrize(
    ("notes", "points"),
    [
        ("- **Nucleus** – holds the DNA", ["Nucleus: | holds the DNA"]),
        ("* **Nucleus:** holds the DNA.", ["Nucleus: | holds the DNA"]),
        ("• Note: [ice](https://x.org) is *less* dense", ["ice is | less dense"]),
        ("1. $F = ma$", ["F = | ma"]),
        (
            "Acid: gives protons\nBase: takes protons",
            ["Acid: | gives protons", "Base: | takes protons"],
        ),
        ("Keep your notes tidy. Acids donate protons.", ["Acids donate | protons"]),
        ("Acid\n: gives protons", ["Acid: | gives protons"]),
        ("- Mitosis\n\t- Produces two cells", ["Mitosis — produces | two cells"]),
        ("Area of a circle:\n\n$$\\pi r^2$$", ["Area of a circle: | \\pi r^2"]),
        ("Copy a list:\n```python\nxs[:]\n```", ["Copy a list: | xs[:]"]),
        ("| Term | Meaning |\n|-|-|\n| pH | acidity |", ["pH: | acidity"]),
        ("| Ion | Charge |\n|-|-|\n| Na | +1 |", ["Na — Charge: | +1"]),
        (
            "Ions:\n- Anions\n- Cations",
            ["Ions: Cations; and | Anions", "Ions: Anions; and | Cations"],
        ),
        (
            "Enzymes are catalysts. They help a lot. The place where a substrate\n"
            "binds is the **active site**.",
            ["Enzymes are | catalysts", "The place where a substrate binds is the | active site"],
        ),
    ],
)
def test_other_shapes_of_notes(notes, points):
    assert asked(notes) == points


def test_each_line_that_gave_no_point_is_listed_with_its_reason():
    course = parse_course(
        "---\ntitle: Acids\n---\n- Acids donate protons\n- Worksheet 3 is due Friday\n"
        "- What happens at pH 14?\n- `@cache` remembers results\n```\na\nb\n```\n"
        "## Homework\n- Acids taste sour"
    )
    assert [(fact.topic, fact.note) for fact in course] == [("Acids", "Acids donate protons")]
    assert [each.line for each in course.unused] == [5, 6, 7, 9, 13]
    assert len({each.why for each in course.unused}) == 3
    assert [topic.name for topic in course.topics] == ["Acids"]


@pytest.mark.parametrize(
    ("heading", "start", "end"),
    [
        ("Week 3: Acids (2026-03-09)", (2026, 3, 9), None),
        ("2026-03-09 Acids", (2026, 3, 9), None),
        ("Acids (2026-03-09 to 2026-03-13)", (2026, 3, 9), (2026, 3, 13)),
        ("Acids, 9–13 March", (2026, 3, 9), (2026, 3, 13)),
        ("Lecture 2 - Acids - Mon, March 9th", (2026, 3, 9), None),
        ("Week 3 (Mar 9-13): Acids", (2026, 3, 9), (2026, 3, 13)),
        ("Acids (28 Dec – 3 Jan 2027)", (2026, 12, 28), (2027, 1, 3)),
        ("Acids [23/03/2026]", (2026, 3, 23), None),
        ("Acids\n**Date:** 9 March 2026", (2026, 3, 9), None),
    ],
)
def test_a_heading_may_have_dates(heading, start, end):
    [topic] = parse_course(f"## {heading}\n- Acids donate protons", today=TODAY).topics
    assert (topic.name, topic.start, topic.end) == ("Acids", date(*start), end and date(*end))


@pytest.mark.parametrize(
    "name", ["The Bastille (14 July 1789)", "Fractions (1/2)", "The May 4 Movement"]
)
def test_a_date_that_is_the_subject_is_left_in_the_name(name):
    [topic] = parse_course(f"## {name}").topics
    assert (topic.name, topic.start) == (name, None)


def test_subheadings_share_their_topics_date():
    course = parse_course(
        "# Biology\n## Week 1 (2026-03-02)\n- Cells divide by mitosis\n"
        "## Enzymes (2026-03-09)\n### Key terms\n- Substrate: what an enzyme acts on\n"
        "### Inhibitors\n- Cyanide blocks respiration"
    )
    starts = {topic.name: topic.start.day for topic in course.topics}
    assert [(f.topic, starts[f.topic]) for f in course] == [
        ("Week 1", 2),
        ("Enzymes", 9),
        ("Inhibitors", 9),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_folder_is_read_in_order_however_windows_saved_it(tmp_path, encoding):
    for name in ("week10-genes.md", "week2-cells.MD", ".draft.md", "plot.png"):
        (tmp_path / name).write_bytes("- Water boils at 100 °C\r\n".encode(encoding))
    assert [(f.topic, f.object) for f in read_course(tmp_path)] == [
        ("cells", "100 °C"),
        ("genes", "100 °C"),
    ]


@pytest.mark.parametrize(
    ("notes", "cause"),
    [
        ("", "no topic or key point"),
        ("\n# Acids (03/04/2026)", "line 2.*YYYY-MM-DD"),
        ("# Acids (2026-02-30)", "line 1.*not a date"),
        ("".join(f"- Sample {n} contains iron\n" for n in range(501)), "at most 500"),
        ("x" * 2**21, "at most"),
    ],
    ids=range(5),
)
def test_bad_notes_get_an_error_that_names_the_cause(notes, cause):
    with pytest.raises(InputError, match=cause):
        parse_course(notes)


PIECES = st.sampled_from(
    [
        *("\n", "\n- ", "\n  - ", "\n# ", "\n> ", "\n|a|b|\n|-|-|\n|", "|", "```", "`", "$", "**"),
        *(" ", ": ", " - ", " = ", "? ", ". ", "(", ")", "[", "]", "!", "9 March", "2026-", "\0"),
        *("cells ", "are ", "in ", "the ", "because ", "Example", "when ", "and ", "to ", "moves "),
    ]
)


@given(st.lists(PIECES, max_size=25).map("".join))
def test_any_text_gives_a_course_or_a_clear_error(notes):
    with suppress(InputError):
        assert all(fact.cue and fact.object for fact in parse_course(f"# Unit\n- {notes}"))
