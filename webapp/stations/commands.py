from pathlib import Path
from typing import Any

import click

from webapp.accounts.services import COMMAND_LINE
from webapp.errors import RefusalError
from webapp.stations import services
from webapp.stations.kinds import KINDS
from webapp.stations.models import Station

source_option = click.option("--source", help="usb:0, an rtsp:// or http:// URL, a clip's path, or sim:dice.")
count_option = click.option("--count", type=int, help="How many dice are thrown.")
set_option = click.option(
    "--set", "pairs", multiple=True, metavar="OPTION=VALUE", help="Such as game=craps. Repeatable."
)


@click.group()
def station() -> None:
    """Add, change and list stations."""


@station.command("add")
@click.argument("slug")
@click.option("--kind", required=True, type=click.Choice(list(KINDS)))
@click.option("--name", default="", help="As the pages show it.")
@count_option
@source_option
@set_option
def add_station(slug: str, kind: str, name: str, count: int | None, source: str | None, pairs: tuple[str, ...]) -> None:
    """Add a station. With no source, it takes pictures from the browser and the API."""
    options, source = _options(count, pairs), _absolute(source or "")
    services.station_add(
        slug, kind, name=name[:60], source=source, options=options, actor=COMMAND_LINE, allow_files=True
    )
    click.echo(f"Added {slug}.")


@station.command("change")
@click.argument("slug")
@count_option
@source_option
@set_option
def change_station(slug: str, count: int | None, source: str | None, pairs: tuple[str, ...]) -> None:
    """Change a station's source or options."""
    changes = {} if source is None else {"source": _absolute(source)}
    services.station_change(
        _known(slug), options=_options(count, pairs), actor=COMMAND_LINE, allow_files=True, **changes
    )
    click.echo(f"Changed {slug}.")


@station.command("list")
def list_stations() -> None:
    """List the stations."""
    for each in Station.objects.all():
        click.echo(f"{each.slug}\t{each.kind}\t{each.state}\t{each.shown_source}")


def _known(slug: str) -> str:
    if not Station.objects.filter(slug=slug).exists():
        raise RefusalError(f"There is no station {slug}.")
    return slug


def _options(count: int | None, pairs: tuple[str, ...]) -> dict[str, Any]:
    options: dict[str, Any] = {name: value or None for name, _, value in (pair.partition("=") for pair in pairs)}
    return options if count is None else options | {"count": count}


def _absolute(source: str) -> str:
    """The server may run from another folder."""
    return str(Path(source).resolve()) if source and Path(source).is_file() else source
