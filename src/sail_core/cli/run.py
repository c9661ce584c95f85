"""`sail run`: a bot of its own, from a token and a small TOML file."""

import gc
import logging
import os
import signal
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, Literal

import click
import msgspec

from sail_core.adapters import open_store
from sail_core.adapters.files import read_text
from sail_core.adapters.llm import OpenAIChat
from sail_core.adapters.voice import Voice
from sail_core.bots.options import Choices, Options, log
from sail_core.errors import InputError, UsageError
from sail_core.judge import LESSON, Judge, Settings
from sail_core.judge.engine.rules import DEFAULT_RETENTION

_TOKENS = {
    "discord": ["DISCORD_TOKEN"],
    "slack": ["SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"],
    "matrix": ["MATRIX_TOKEN"],
    "telegram": ["TELEGRAM_TOKEN"],
}
_FRAMEWORKS = ("discord", "slack_bolt", "slack_sdk", "nio", "telegram", "httpx")


class Config(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The TOML file. Its paths are relative to the file's own folder."""

    service: Literal["discord", "slack", "matrix", "telegram"]
    homeserver: str | None = None
    store: str | None = None
    courses: str | None = None
    concerns: str | int | None = None
    rooms: list[str | int] | None = None
    prefix: str = Choices.prefix
    lull: float = Choices.lull
    voice: str | None = None
    retention_days: Annotated[int, msgspec.Meta(ge=1, le=365)] = DEFAULT_RETENTION.days
    pace: Literal["lesson", "calm"] = "lesson"
    timezone: str = "UTC"
    quiet_hours: tuple[Any, Any] | None = None
    daily_cap: int | None = None
    hold: float | None = None

    def settings(self) -> Settings:
        hours = None
        if self.quiet_hours is not None:
            try:
                start, end = (time.fromisoformat(str(each)) for each in self.quiet_hours)
            except ValueError:
                raise UsageError('quiet_hours must be such as ["22:00", "07:00"]') from None
            hours = start, end
        return replace(
            LESSON if self.pace == "lesson" else Settings(),
            timezone=self.timezone,
            quiet_hours=hours,
            daily_cap=self.daily_cap,
            hold=self.hold,
        )

    def options(self, folder: Path) -> Options:
        options = Options(
            courses=None if self.courses is None else folder / Path(self.courses).expanduser(),
            concerns=None if self.concerns is None else str(self.concerns),
            rooms=None if self.rooms is None else [str(room) for room in self.rooms],
            prefix=self.prefix,
            lull=self.lull,
            voice=None if self.voice is None else Voice(OpenAIChat.from_spec(self.voice)),
            dedicated=True,
        )
        Choices(**options)
        return options

    def location(self, folder: Path) -> str | Path:
        """A database's URL may hold a password, so the environment can give it instead."""
        store = self.store or f"sail-{self.service}.db"
        in_file = store if "://" in store else folder / Path(store).expanduser()
        return os.environ.get("SAIL_STORE") or in_file


@click.command("run")
@click.argument("file", type=click.Path(path_type=Path), default="sail.toml")
def command(file: Path) -> None:
    """Run a bot on Discord, Slack, Matrix or Telegram.

    FILE is a TOML file (sail.toml by default), which needs only a line such as
    service = "discord". The token comes from the environment: DISCORD_TOKEN, TELEGRAM_TOKEN,
    MATRIX_TOKEN, or SLACK_BOT_TOKEN and SLACK_APP_TOKEN.
    """
    config, settings, options = _read(file)
    arguments = [_token(name) for name in _TOKENS[config.service]]
    arguments += [config.homeserver] if config.homeserver else []
    serve: Callable[..., None] = import_module(f"sail_core.bots.{config.service}").serve
    _log_to_stderr()
    with open_store(config.location(file.parent)) as store:
        retention = timedelta(days=config.retention_days)
        options["judge"] = judge = Judge(store=store, settings=settings, retention=retention)
        _apply(judge, settings)
        # Every framework stops cleanly on SIGINT, which a background job starts out ignoring.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
        gc.freeze()  # Or each full collection stops the bot to walk through all that was imported.
        with suppress(KeyboardInterrupt):
            serve(*arguments, **options)


def _read(file: Path) -> tuple[Config, Settings, Options]:
    try:
        table = tomllib.loads(read_text(file))
        if any("token" in key.lower() for key in table):
            raise UsageError("a token belongs in the environment, and not in this file")
        config = msgspec.convert(table, Config)
        if (config.service == "matrix") != bool(config.homeserver):
            raise UsageError("Matrix needs a homeserver, and no other service takes one")
        return config, config.settings(), config.options(file.parent)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, UsageError) as error:
        raise InputError(f"{file}: {error}") from None


def _token(name: str) -> str:
    token = os.environ.get(name, "").strip()
    if not token:
        raise UsageError(f"set the environment variable {name} to the bot's token")
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise UsageError(f"{name} has characters that no token has")
    return token


def _apply(judge: Judge, settings: Settings) -> None:
    """Bring the rooms that are already on into line with the file, keeping what staff chose."""
    for room in filter(judge.is_configured, judge.store.rooms()):
        old = judge.settings(room)
        if (new := replace(settings, mode=old.mode, topic=old.topic)) != old:
            judge.configure(room, new, at=datetime.now(UTC))


def _log_to_stderr() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    log.setLevel(logging.INFO)
    for name in _FRAMEWORKS:  # Their own logs can show a whole event, or a token.
        logging.getLogger(name).addHandler(logging.NullHandler())
        logging.getLogger(name).propagate = False
