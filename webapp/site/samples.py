"""The `samples` command."""

from pathlib import Path

import click

from webapp.dice import commands as dice


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def samples(folder: Path) -> None:
    """Write labelled renders and games into FOLDER, to try `read`, `evaluate` and `replay` on."""
    for write_samples in (dice.write_samples,):
        write_samples(folder)
    click.echo(f"Wrote {folder}. Try: tablewatch evaluate dice {folder / 'dice' / 'labels.csv'}")
