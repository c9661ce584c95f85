"""Charts as inline SVG, which take their colours from the page's style sheet."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from sail_core.audit.findings import Interval, Trace
from sail_core.audit.page.markup import tag

_WIDTH, _HEIGHT = 340, 210
_LEFT, _RIGHT, _TOP, _BOTTOM = 40, 326, 8, 176
_COLOURS = 6


@dataclass(frozen=True, kw_only=True)
class Curve:
    """A trace, under its name in the legend and its place in the palette."""

    name: str
    trace: Trace
    colour: int

    @property
    def ink(self) -> str:
        return f"ink{self.colour % _COLOURS}"


def chart(
    heading: str,
    caption: str,
    curves: Sequence[Curve],
    *,
    turns: int,
    ticks: Sequence[float],
    label: Callable[[float], str] = "{:g}".format,
    line: tuple[float, str] | None = None,
) -> Element:
    """Curves over `turns` turns. They are cut off at the first and last of `ticks`.

    Only a curve that is alone gets its band, because bands that overlap cannot be told apart.
    """

    def x(turn: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * turn / max(turns, 1), 1)

    def y(value: float) -> float:
        share = min(max((value - ticks[0]) / (ticks[-1] - ticks[0]), 0), 1)
        return round(_BOTTOM - (_BOTTOM - _TOP) * share, 1)

    def points(pairs: Iterable[tuple[int, float]]) -> str:
        return " ".join(f"{x(turn)},{y(value)}" for turn, value in pairs)

    def rule(style: str, value: float) -> Element:
        return tag(f"line.{style}", x1=_LEFT, x2=_RIGHT, y1=y(value), y2=y(value))

    def parts() -> Iterator[Element]:
        for value in ticks:
            yield rule("grid" if value else "zero", value)
            yield tag("text", label(value), x=_LEFT - 6, y=y(value) + 4, text_anchor="end")
        for turn in range(0, turns + 1, step(turns)):
            yield tag("text", f"{turn:,}", x=x(turn), y=_BOTTOM + 16, text_anchor="middle")
        yield tag("text", "turns", x=(_LEFT + _RIGHT) / 2, y=_HEIGHT - 3, text_anchor="middle")
        for curve in curves:
            if len(curves) == 1 and (trace := curve.trace).low and trace.high:
                upper, lower = (zip(trace.turns, y, strict=True) for y in (trace.high, trace.low))
                yield tag(f"polygon.{curve.ink}", points=points([*upper, *reversed([*lower])]))
        for curve in curves:
            path = points(zip(curve.trace.turns, curve.trace.values, strict=True))
            yield tag(f"polyline.{curve.ink}", tag("title", curve.name), points=path)
        if line:
            yield rule("limit", line[0])
            yield tag("text.limit", line[1], x=_RIGHT, y=y(line[0]) - 5, text_anchor="end")

    legend = (tag("li", tag(f"span.swatch.{curve.ink}"), curve.name) for curve in curves)
    box = f"0 0 {_WIDTH} {_HEIGHT}"
    return tag(
        "figure",
        tag("h4", heading),
        tag("svg", *parts(), viewBox=box, role="img", aria_label=f"{heading}. {caption}"),
        tag("ul.legend", *legend) if len(curves) > 1 else None,
        tag("figcaption", caption),
    )


def bar(lift: Interval) -> Element:
    """An interval from −1 to 1, as a bar with a dot at its estimate and a mark at zero."""
    low, middle, high = (f"{50 + 48 * v:.1f}%" for v in (lift.low, lift.estimate, lift.high))
    return tag(
        "svg.bar",
        tag("line.grid", x1="2%", x2="98%", y1="50%", y2="50%"),
        tag("line.range", x1=low, x2=high, y1="50%", y2="50%"),
        tag("line.zero", x1="50%", x2="50%", y1="0", y2="100%"),
        tag("circle", cx=middle, cy="50%", r=5),
        aria_hidden="true",
    )


def step(span: float) -> int:
    """A round whole number that divides `span` into at most five parts."""
    unit: int = 10 ** max(math.floor(math.log10(max(span, 1) / 5)), 0)
    return next(unit * factor for factor in (1, 2, 5, 10) if unit * factor * 5 >= span)
