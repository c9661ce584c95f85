"""The options of a command that reads a recorded chat, and its account of what was passed over."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar
from zoneinfo import ZoneInfo

import click

from sail_core import Settings
from sail_core.adapters.chats import DATE_ORDERS, FORMATS, Chat, DateOrder, read_chat
from sail_core.cli.output import plain

F = TypeVar("F", bound=Callable[..., object])

_OPTIONS = (
    click.option(
        "--format", type=click.Choice(FORMATS), help="Needed only if it is not recognised."
    ),
    click.option("--timezone", help="The IANA zone of times that name none."),
    click.option(
        "--date-order",
        type=click.Choice(DATE_ORDERS),
        help="How to read a date such as 01/02/26. Needed only if the chat does not settle it.",
    ),
)


def chat_options(command: F) -> F:
    """Give a command the parameters `format`, `timezone` and `date_order`, for `load_chat`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def load_chat(
    file: Path, format: str | None, timezone: str | None, date_order: DateOrder | None
) -> Chat:
    # Settings refuses a name that is no zone, in the same words as everywhere else.
    zone = ZoneInfo(Settings(timezone=timezone).timezone) if timezone else None
    return read_chat(file, format=format, timezone=zone, date_order=date_order)


def account(chat: Chat) -> Iterator[str]:
    """Lines for a terminal that say what the file held besides its messages."""
    if chat.passed_over:
        yield f"Passed over: {chat.account()}."
    yield from (f"  {plain(flaw)}" for flaw in chat.flaws)


def account_as_data(chat: Chat) -> dict[str, object]:
    """The same account, as keys of a command's JSON."""
    return {"passed_over": chat.passed_over, "flaws": chat.flaws}
