"""`python -m benchmarks [TOPIC...]` measures the named topics, or all of them."""

import importlib
import pkgutil
from pathlib import Path

import click

SUPPORT = {"__main__", "figures", "support"}
TOPICS = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name not in SUPPORT]


@click.command()
@click.argument("topics", nargs=-1, type=click.Choice(TOPICS))
def main(topics: tuple[str, ...]) -> None:
    for topic in topics or TOPICS:
        click.secho(topic, bold=True)
        for figure in importlib.import_module(f"benchmarks.{topic}").run():
            click.echo(f"  {figure}")


if __name__ == "__main__":
    main()
