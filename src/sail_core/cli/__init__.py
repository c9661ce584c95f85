"""The `sail` command. Each subcommand is the `command` of the module with its name."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from sail_core.cli.output import plain
from sail_core.errors import SailError

COMMANDS = (
    "chat",
    "run",
    "replay",
    "digest",
    "simulate",
    "audit",
    "export",
    "distill",
    "coach",
    "saito",
)


class _LazyGroup(click.Group):
    """Imports only the subcommand that is run, so that each starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sail-core")
def sail() -> None:
    """Try or run a teaching bot, replay chats through it, and audit what it has learned."""


def main(args: Sequence[str] | None = None) -> int:
    """Run `sail` and return its exit code. Bad input gives one line and the code 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal can show every message.
    try:
        return int(sail.main(args, prog_name="sail", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.Abort:
        return 130
    except SystemExit as error:
        # Click and Rich exit with 1 only on a closed pipe. Here that would mean an alarm.
        if error.code == 1:
            return 141
        raise
    except click.ClickException as error:
        cause = error.format_message()
    except (SailError, OSError) as error:
        cause = str(error)
    print(f"sail: {plain(cause)}", file=sys.stderr)
    return 2
