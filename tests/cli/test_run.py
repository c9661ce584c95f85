"""`sail run` up to the point where it would connect. tests/bots/test_synapse.py does the rest."""

import asyncio
import signal
from datetime import time
from types import SimpleNamespace

import discord
import pytest
from slack_sdk.errors import SlackApiError

from sail_core import Judge, Mode, Settings
from sail_core.adapters import SqliteStore
from sail_core.cli import main

SECRET = "123:very-secret"
TOKENS = ("DISCORD_TOKEN", "SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "MATRIX_TOKEN", "TELEGRAM_TOKEN")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a file with every service refusing its token, and returns the one line of error."""

    async def discord_refuses(*_, **__):
        raise discord.HTTPException(SimpleNamespace(status=401, reason="Unauthorized"), "no")

    async def telegram_refuses(*_, **__):
        return 401, b'{"ok": false, "description": "Unauthorized"}'

    def slack_refuses(*_, **__):
        raise SlackApiError("no", {"ok": False, "error": "invalid_auth"})

    def run(toml):
        (tmp_path / "sail.toml").write_text(toml)
        assert main(["run", str(tmp_path / "sail.toml")]) == 2
        [line] = capsys.readouterr().err.splitlines()
        assert "very-secret" not in line
        return line

    monkeypatch.setattr("discord.http.HTTPClient.request", discord_refuses)
    monkeypatch.setattr("telegram.request.HTTPXRequest.do_request", telegram_refuses)
    monkeypatch.setattr("slack_sdk.WebClient.api_call", slack_refuses)
    monkeypatch.setattr("sail_core.cli.run._log_to_stderr", lambda: None)
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.delenv("SAIL_STORE", raising=False)
    for name in TOKENS:
        monkeypatch.setenv(name, SECRET)
    handlers = {each: signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)}
    yield run
    asyncio.set_event_loop(None)
    for each, handler in handlers.items():
        signal.signal(each, handler)


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("", "service"),
        ("service = discord", "line 1"),
        ('service = "irc"', "irc"),
        ('service = "matrix"', "homeserver"),
        ('service = "matrix"\nhomeserver = "example.org"', "must be a URL"),
        (f'service = "discord"\ntoken = "{SECRET}"', "environment"),
        ('service = "discord"\ncolour = 1', "colour"),
        ('service = "discord"\nlull = "long"', "lull"),
        ('service = "discord"\ncourses = "nowhere"', "nowhere"),
        ('service = "discord"\ntimezone = "Mars"', "Mars"),
        ('service = "discord"\nquiet_hours = ["late", "early"]', "quiet_hours"),
        ('service = "discord"\nretention_days = 0', "retention_days"),
        ('service = "discord"\nstore = "no/such/folder.db"', "folder.db"),
    ],
)
def test_a_bad_file_gets_one_line_that_names_the_cause(run, toml, cause):
    assert cause in run(toml)


@pytest.mark.parametrize("service", ["discord", "slack", "telegram"])
def test_a_refused_token_gets_one_line(run, service):
    assert f"{service} refused the" in run(f'service = "{service}"').lower()


@pytest.mark.parametrize("token", ["", "two very-secret words"])
def test_a_missing_or_mangled_token_names_its_variable(run, monkeypatch, token):
    monkeypatch.setenv("DISCORD_TOKEN", token)
    assert "DISCORD_TOKEN" in run('service = "discord"')


def test_the_file_s_settings_reach_rooms_that_are_on_and_keep_what_staff_chose(run, tmp_path):
    with SqliteStore(tmp_path / "sail-slack.db") as store:
        judge = Judge(store=store)
        judge.configure("r", Settings(mode=Mode.PAUSED, topic="falling"))
        run('service = "slack"\nquiet_hours = ["22:00", 07:00:00]')
        now = judge.settings("r")
    assert (now.mode, now.topic, now.quiet_hours) == (Mode.PAUSED, "falling", (time(22), time(7)))
