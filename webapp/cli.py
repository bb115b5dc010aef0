"""The `tablewatch` command. A command's module is imported only when it is run, so that each starts quickly."""

import pkgutil
from dataclasses import dataclass
from typing import Any

import click


@dataclass(frozen=True)
class Lazy:
    summary: str
    target: "str | dict[str, Lazy]"
    """A click command as `module:name`, or subcommands."""
    store: bool = False
    """Whether the installation must be opened before the module can be imported."""


def _by_kind(command: str) -> dict[str, Lazy]:
    return {
        "dice": Lazy("Dice on a table.", f"webapp.dice.commands:{command}"),
        "coins": Lazy("Coins on a tray.", f"webapp.coins.commands:{command}"),
        "hand": Lazy("A hand that shows rock, paper or scissors.", f"webapp.kiosk.hand_commands:{command}"),
    }


COMMANDS = {
    "demo": Lazy("Serve simulated stations of every kind.", "webapp.site.commands:demo"),
    "serve": Lazy("Serve the real stations.", "webapp.site.commands:serve"),
    "station": Lazy("Add and list stations.", "webapp.stations.commands:station", store=True),
    "token": Lazy("Make and revoke API tokens.", "webapp.accounts.commands:token", store=True),
    "invite": Lazy("Print a link with which a person sets a password.", "webapp.accounts.commands:invite", store=True),
    "read": Lazy("Read pictures, folders or clips.", _by_kind("read")),
    "evaluate": Lazy("Score a reader on labelled pictures.", _by_kind("evaluate")),
    "samples": Lazy("Write labelled renders and games to try the readers on.", "webapp.site.samples:samples"),
    "replay": Lazy("Play a strategy against recorded people.", "webapp.opponent.commands:replay"),
    "models": Lazy("Get the hand and pose weights.", "webapp.kiosk.weights:models"),
    "verify": Lazy("Check the record, or an export.", "webapp.audit.commands:verify"),
    "export": Lazy("Write rounds as CSV or as an evidence bundle.", "webapp.audit.commands:export"),
    "backup": Lazy("Copy a running installation into one file.", "webapp.audit.commands:backup"),
    "restore": Lazy("Put a backup into a stopped installation.", "webapp.audit.commands:restore"),
    "worker": Lazy("Score rounds or train models, when scaled out.", "webapp.site.commands:worker"),
    "capture": Lazy("Run cameras and robots, when scaled out.", "webapp.site.commands:capture"),
    "doctor": Lazy("Check the installation and say what to do.", "webapp.operations.commands:doctor", store=True),
    "check": Lazy("Check the settings; --deploy for a server on a network.", "webapp.site.commands:check"),
    "django": Lazy("Run one of Django's own commands.", "webapp.site.commands:django", store=True),
}


class LazyGroup(click.Group):
    def __init__(self, *args: Any, table: dict[str, Lazy], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.table = table

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.table)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, lazy.summary) for name, lazy in self.table.items()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if not (lazy := self.table.get(cmd_name)):
            return None
        if isinstance(lazy.target, dict):
            return LazyGroup(cmd_name, table=lazy.target, help=lazy.summary)
        if lazy.store:
            from webapp.store import open_store

            open_store()
        command: click.Command = pkgutil.resolve_name(lazy.target)
        return command


@click.group(cls=LazyGroup, table=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
def main() -> None:
    """Watch a table through a camera, read what lands on it and keep the evidence."""
