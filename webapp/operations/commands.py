import sys

import click

from webapp.health import Level
from webapp.operations.status import examine, worst

COLOURS = {Level.OK: "green", Level.WARNING: "yellow", Level.FAULT: "red"}


@click.command()
def doctor() -> None:
    """Check cameras, processes, queues, disk and models, and say what to do. Exits with 1 if there is a fault."""
    topics = examine()
    for topic, findings in topics.items():
        click.secho(topic, bold=True)
        for each in findings:
            click.echo(f"  {click.style(f'{each.level:8}', fg=COLOURS[each.level])}{each.subject}: {each.detail}")
            if each.advice:
                click.echo(f"{'':10}{each.advice}")
    sys.exit(Level.FAULT in map(worst, topics.values()))
