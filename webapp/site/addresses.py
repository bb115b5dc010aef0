"""Where the server listens, and the names by which it is reached. Runs before Django, since it shapes the settings."""

import os
import socket
import ssl
from pathlib import Path

import psutil

from webapp.errors import RefusalError


def listen(host: str, port: int) -> tuple[socket.socket, str]:
    """Take the port, tell the settings which names reach it, and give the URL to print."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise RefusalError(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port.") from None
    # Accepted sockets inherit this. Without it, each answer waits 40 ms for a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port = listener.getsockname()[1]
    scheme = "https" if os.environ.get("TABLEWATCH_CERT") else "http"
    public_url = os.environ.get("TABLEWATCH_PUBLIC_URL", "").rstrip("/")
    names = [f"[{host}]" if ":" in host else host]
    if host in ("0.0.0.0", "::"):
        addresses = _network_addresses()
        names = ["localhost", socket.gethostname(), *addresses]
        if addresses and not public_url:
            os.environ["TABLEWATCH_PUBLIC_URL"] = f"{scheme}://{addresses[0]}:{port}"
    _allow_hosts(names)
    return listener, public_url if public_url.startswith("https://") else f"{scheme}://{names[0]}:{port}"


def use_certificate(cert: Path | None, key: Path | None) -> None:
    if not (cert and key):
        raise RefusalError("HTTPS needs both --cert and --key.")
    try:
        ssl.create_default_context(ssl.Purpose.CLIENT_AUTH).load_cert_chain(cert, key, password="")
    except ssl.SSLError:
        raise RefusalError("--cert and --key must be a PEM certificate and its own key, with no passphrase.") from None
    from cryptography import x509

    os.environ.update(TABLEWATCH_CERT=str(cert), TABLEWATCH_KEY=str(key))
    for extension in x509.load_pem_x509_certificate(cert.read_bytes()).extensions:
        if isinstance(extension.value, x509.SubjectAlternativeName):
            _allow_hosts([str(name.value).removeprefix("*") for name in extension.value])


def _allow_hosts(names: list[str]) -> None:
    os.environ["TABLEWATCH_HOSTS"] = ",".join(filter(None, [os.environ.get("TABLEWATCH_HOSTS"), *names]))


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
