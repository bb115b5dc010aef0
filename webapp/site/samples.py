"""The `samples` command."""

from pathlib import Path
from pkgutil import resolve_name

import click

WRITERS = ("webapp.dice.commands", "webapp.coins.commands", "webapp.kiosk.hand_commands", "webapp.opponent.commands")


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def samples(folder: Path) -> None:
    """Write labelled renders and games into FOLDER, to try `read`, `evaluate` and `replay` on."""
    for writer in WRITERS:
        resolve_name(f"{writer}:write_samples")(folder)
    click.echo(f"Wrote {folder}. Try: tablewatch evaluate dice {folder / 'dice' / 'labels.csv'}")
