"""The commands that run Tablewatch. Their options shape Django's settings, so Django is started only inside them."""

import os
import tempfile
import threading
import webbrowser
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import click

from webapp.errors import RefusalError
from webapp.home import home, weights_folder
from webapp.site.addresses import listen, use_certificate
from webapp.store import RUNNING, SCHEMES, configure, open_store, sole_use

pem_file = click.Path(exists=True, dir_okay=False, path_type=Path)
host_option = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
port_option = click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
cert_option = click.option("--cert", type=pem_file, envvar="TABLEWATCH_CERT", help="A PEM certificate, for HTTPS.")
key_option = click.option("--key", type=pem_file, envvar="TABLEWATCH_KEY", help="The certificate's key.")


@click.command()
@host_option
@port_option
@click.option("--lan", is_flag=True, help="Listen on the local network too, so that a phone can be paired.")
@cert_option
@key_option
def serve(host: str, port: int, lan: bool, cert: Path | None, key: Path | None) -> None:
    """Serve the real stations."""
    scaled_out = _is_scaled_out()
    if cert or key:
        use_certificate(cert, key)
    listener, url = listen("0.0.0.0" if lan else host, port)
    _open_to_run()
    from webapp.accounts.invitations import invite_first_administrator
    from webapp.site.server import run_server

    def greet() -> None:
        click.echo(f"Tablewatch is serving at {url}")
        if scaled_out:
            click.echo(
                "It is scaled out: `tablewatch worker` scores the rounds, and `tablewatch capture` runs cameras."
            )
        if path := invite_first_administrator():
            click.echo(f"Make the first administrator with this one-time link: {url}{path}")

    with nullcontext() if scaled_out else sole_use():
        run_server(listener, greet)


@click.command()
@host_option
@port_option
@click.option("--open", "open_browser", is_flag=True, help="Open the link in a browser.")
def demo(host: str, port: int, open_browser: bool) -> None:
    """Serve simulated stations of every kind from a store of their own, which is removed on exit."""
    for name in (*SCHEMES, "TABLEWATCH_PUBLIC_URL", "TABLEWATCH_CERT", "TABLEWATCH_KEY", "TABLEWATCH_SIGNING_KEY"):
        os.environ.pop(name, None)
    listener, url = listen(host, port)
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="demo-", dir=home(), ignore_cleanup_errors=True) as store:
        os.environ.update(TABLEWATCH_MODELS=str(weights_folder()), TABLEWATCH_HOME=store, TABLEWATCH_DEMO="1")
        open_store()
        from webapp.accounts.invitations import invite_to_demo
        from webapp.site.parts import parts
        from webapp.site.server import run_server

        for populate in parts("demo", "populate"):
            populate()
        link = url + invite_to_demo()

        def greet() -> None:
            click.echo(f"The demo is running. Ctrl-C stops it. This link signs you in: {link}")
            if open_browser:
                webbrowser.open(link)

        run_server(listener, greet)


@click.command()
@click.option(
    "--queue",
    "queues",
    multiple=True,
    default=["scoring", "training"],
    type=click.Choice(["scoring", "training"]),
    help="Take this kind of work alone.",
)
@click.option("--processes", default=1, show_default=True, type=click.IntRange(1), help="How many score at once.")
def worker(queues: tuple[str, ...], processes: int) -> None:
    """Score rounds and train models, for an installation that is scaled out."""
    _open_to_run("worker")
    from django.db import connection

    from webapp.site import workers
    from webapp.site.process import running

    connection.close()  # Or the pool's children would inherit it.
    with running(sorted(set(queues))):
        if "training" in queues:
            workers.start_in_thread("training")
        click.echo(f"The worker is running: {' and '.join(queues)}.")
        if "scoring" in queues:
            workers.run_scoring_pool(processes)
        else:
            threading.Event().wait()


@click.command()
@click.option("--station", "slugs", multiple=True, help="Run this station's camera. Repeatable.")
def capture(slugs: tuple[str, ...]) -> None:
    """Run cameras and robots, for an installation that is scaled out.

    With no --station it takes every network camera that nobody has, and stands by for the rest.
    """
    _open_to_run("capture")
    from webapp.rounds.capture import run_cameras
    from webapp.rounds.spool import spool
    from webapp.site.parts import parts
    from webapp.site.process import running
    from webapp.stations.models import Station
    from webapp.stations.relay import run_relay

    if unknown := set(slugs) - set(Station.objects.values_list("slug", flat=True)):
        raise RefusalError(f"There is no station {', '.join(sorted(unknown))}.")
    drivers = [partial(run, only=slugs) for run in (run_cameras, *parts("hardware", "run"))]
    with running(["capture"], *drivers, spool.run, run_relay):
        click.echo(f"Capture is running: {', '.join(slugs) or 'any network camera'}.")
        threading.Event().wait()


@click.command()
@click.option("--deploy", is_flag=True, help="Check too that it is fit to face a network.")
@cert_option
@key_option
def check(deploy: bool, cert: Path | None, key: Path | None) -> None:
    """Check the settings that `serve` would run with."""
    _is_scaled_out()
    if cert or key:
        use_certificate(cert, key)
    configure()
    from django.core.management import CommandError, call_command

    try:
        call_command("check", deploy=deploy, fail_level="WARNING")
    except CommandError as error:
        advice = "\nHTTPS needs --cert and --key, or a proxy and an https:// TABLEWATCH_PUBLIC_URL." if deploy else ""
        raise RefusalError(f"{error}{advice}") from None


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1)
def django(arguments: tuple[str, ...]) -> None:
    from django.core.management import execute_from_command_line

    execute_from_command_line(["tablewatch django", *arguments])


def _is_scaled_out() -> bool:
    missing = [name for name in SCHEMES if not os.environ.get(name)]
    if len(missing) == 1:
        raise RefusalError(f"{missing[0]} is not set. Set both {' and '.join(SCHEMES)} to scale out, or neither.")
    return not missing


def _open_to_run(only_scaled_out: str = "") -> None:
    if only_scaled_out and not _is_scaled_out():
        raise RefusalError(
            f"`{only_scaled_out}` needs {' and '.join(SCHEMES)}. Without them, `serve` does all the work by itself."
        )
    os.environ["PGAPPNAME"] = RUNNING
    open_store()
