"""The `tablewatch` command, run in the tests' own process."""

import json

from click.testing import CliRunner

from webapp.cli import main


def tablewatch(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def lines_of(done):
    return [json.loads(line) for line in done.stdout.splitlines()]
