"""`sail audit`: is the bot helping?"""

import click

from sail_core.cli.audit.outside import export, import_scores, register, score_sample
from sail_core.cli.audit.reports import demo, report, rescore_windows


class _ReportByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, *ctx.help_option_names):
            args = ["report", *args]
        return super().parse_args(ctx, args)


@click.group(
    cls=_ReportByDefault,
    commands=[report, demo, rescore_windows, score_sample, import_scores, register, export],
)
def command() -> None:
    """Find out whether a bot is helping.

    Start with `sail audit demo`. `sail audit LOG` is short for `sail audit report LOG`, where LOG
    is a bot's database, a postgresql:// URL, or the JSON Lines from `sail export`.
    """
