"""The commands that run Tablewatch. Their options shape Django's settings, so Django is started only inside them."""

import os
import socket
import tempfile
import webbrowser
from contextlib import nullcontext

import click
import psutil

from webapp.errors import RefusalError
from webapp.home import home, weights_folder
from webapp.store import open_store, sole_use

host_option = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
port_option = click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))


@click.command()
@host_option
@port_option
@click.option("--lan", is_flag=True, help="Listen on the local network too, so that a phone can be paired.")
def serve(host: str, port: int, lan: bool) -> None:
    """Serve the real stations."""
    listener, url = _listen("0.0.0.0" if lan else host, port)
    open_store()
    from django.db import connection

    from webapp.accounts.invitations import invite_first_administrator
    from webapp.site.server import run_server

    def greet() -> None:
        click.echo(f"Tablewatch is serving at {url}")
        if path := invite_first_administrator():
            click.echo(f"Make the first administrator with this one-time link: {url}{path}")

    with sole_use() if connection.vendor == "sqlite" else nullcontext():
        run_server(listener, greet)


@click.command()
@host_option
@port_option
@click.option("--open", "open_browser", is_flag=True, help="Open the link in a browser.")
def demo(host: str, port: int, open_browser: bool) -> None:
    """Serve simulated stations of every kind from a store of their own, which is removed on exit."""
    listener, url = _listen(host, port)
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="demo-", dir=home(), ignore_cleanup_errors=True) as store:
        os.environ.update(TABLEWATCH_MODELS=str(weights_folder()), TABLEWATCH_HOME=store, TABLEWATCH_DEMO="1")
        os.environ.update(DATABASE_URL="", REDIS_URL="")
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


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1)
def django(arguments: tuple[str, ...]) -> None:
    from django.core.management import execute_from_command_line

    execute_from_command_line(["tablewatch django", *arguments])


def _listen(host: str, port: int) -> tuple[socket.socket, str]:
    """Take the port, tell the settings which names reach it, and give its URL as seen from this machine."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise RefusalError(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port.") from None
    # Accepted sockets inherit this. Without it, each answer waits 40 ms for a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port = listener.getsockname()[1]
    names = [f"[{host}]" if ":" in host else host]
    if host in ("0.0.0.0", "::"):
        addresses = _network_addresses()
        names = ["localhost", socket.gethostname(), *addresses]
        if addresses:
            os.environ.setdefault("TABLEWATCH_PUBLIC_URL", f"http://{addresses[0]}:{port}")
    os.environ["TABLEWATCH_HOSTS"] = ",".join(filter(None, [os.environ.get("TABLEWATCH_HOSTS"), *names]))
    return listener, f"http://{names[0]}:{port}"


def _network_addresses() -> list[str]:
    """This machine's IPv4 addresses, the busiest interface's first: that is the real network, not a virtual bridge."""
    traffic = psutil.net_io_counters(pernic=True)
    found = [
        (traffic[name].bytes_recv if name in traffic else 0, address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if address.family == socket.AF_INET and not address.address.startswith(("127.", "169.254."))
    ]
    return [address for _, address in sorted(found, reverse=True)]
