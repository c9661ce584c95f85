"""The dates in headings, such as "Week 3: Enzymes (9–13 March)"."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )?"
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
# An earlier year is the subject of the lesson, as in "The Bastille (14 July 1789)".
_YEAR = r"20[2-9]\d"
_NUMERIC = rf"(\d\d?)[/.-](\d\d?)[/.-](?:{_YEAR}|[2-9]\d)\b"
_DATE = (
    rf"{_WEEKDAY}(?:{_YEAR}[-/.]\d\d?[-/.]\d\d?|{_NUMERIC}"
    rf"|(?:{_DAY}[ -](?:of )?{_MONTH}|{_MONTH} {_DAY})(?:[, -]+{_YEAR})?)"
)
_TO = r" ?(?:[-–—]+|\.\.+|\bto\b|\buntil\b|\bthrough\b) ?"
_LEAD = r"(?:dates?:|from|week (?:of|beginning|commencing)|w/[bc]|start(?:s|ing)?:?|on) "
_APART = r"(?:^|[(\[,:|·@–—]| - ) ?"
_SPAN = re.compile(
    rf"(?:{_APART}(?:{_LEAD})?| (?={_YEAR}-))"
    rf"(?:(?P<early>{_WEEKDAY}{_DAY}){_TO})?(?P<first>{_DATE})"
    rf"(?:{_TO}(?P<last>{_DATE}|{_DAY}(?:,? {_YEAR})?))?"
    r"(?: ?[)\]]| ?$|(?= ?[:|·–—(]| - |, \D)|(?<=\d{4}-\d\d-\d\d) )",
    re.I,
)


class Calendar:
    """Reads a course's dates in order. One with no year is the nearest to the one before it."""

    def __init__(self, headings: Iterable[str], today: date) -> None:
        pairs = [pair for heading in headings for pair in re.findall(_NUMERIC, heading)]
        self._day_first = any(int(first) > 12 for first, _ in pairs)
        self._month_first = any(int(second) > 12 for _, second in pairs)
        self._near = today

    @staticmethod
    def is_date(text: str) -> bool:
        return _SPAN.fullmatch(text) is not None

    def take(self, heading: str) -> tuple[str, date | None, date | None]:
        """The heading without its dates, and the first and last day that they give."""
        if (span := _SPAN.search(heading)) is None:
            return heading, None, None
        first, last = span["first"], span["last"]
        if span["early"]:
            first, last = span["early"], first
        parts = [self._parts(text) for text in (first, last) if text]
        month = next(month for _, month, _ in parts if month is not None)
        try:
            days = self._days([(y, month if m is None else m, d) for y, m, d in parts])
        except ValueError:
            raise ValueError(f"“{span[0].strip(' ()[],:')}” is not a date") from None
        rest = f"{heading[: span.start()]} {heading[span.end() :]}".strip(" :|·–—-,")
        return " ".join(rest.split()), days[0], days[1] if last else None

    def _days(self, parts: list[tuple[int | None, int, int]]) -> list[date]:
        if (known := parts[-1])[0] is not None:
            self._near = date(known[0] or 0, known[1], known[2])
        days = []
        for year, month, day in parts:
            choices = []
            for each in [year] if year else range(self._near.year - 1, self._near.year + 2):
                with suppress(ValueError):
                    choices.append(date(each, month, day))
            self._near = min(choices, key=lambda choice: abs(choice - self._near))
            days.append(self._near)
        return days

    def _parts(self, text: str) -> tuple[int | None, int | None, int]:
        """The year, month and day, of which the first two may be left out."""
        numbers = [int(number) for number in re.findall(r"\d+", text)]
        if len(numbers) < 3:
            named = re.search(rf"\b{_MONTH}", text, re.I)
            month = _MONTHS.index(named[0][:3].lower()) + 1 if named else None
            return numbers[1] if numbers[1:] else None, month, numbers[0]
        first, second, third = numbers
        if first > 31:
            return first, second, third
        if first != second and max(first, second) <= 12 and self._day_first == self._month_first:
            raise ValueError(f"“{text}” could be day first or month first: write it as YYYY-MM-DD")
        day_first = first > 12 or (second <= 12 and self._day_first)
        return 2000 + third % 100, *((second, first) if day_first else (first, second))
