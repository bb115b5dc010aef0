import ssl
import subprocess

import httpx
import pytest
from django.template import Context, Template
from django.test import Client
from django.utils import translation
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.installation import Installation
from tests.support.services import installed
from webapp.accounts import throttle
from webapp.accounts.access import DEVICE_COOKIE
from webapp.accounts.services import token_add, user_add

PASSWORD = "three dice in a bowl"
ON_THE_LAN = {"REMOTE_ADDR": "192.0.2.7"}


def test_secrets_are_private_and_tokens_are_not_stored(server):
    token = server.token("auditor")
    files = [server.home / "secret.key", *server.home.glob("tablewatch.sqlite3*")]
    assert {path.stat().st_mode & 0o077 for path in files} == {0}
    assert not any(token.encode() in path.read_bytes() for path in files)


def test_pages_allow_only_their_own_scripts_and_show_no_debugging(server):
    answer = server.client().get("/no-such-page")
    assert "default-src 'self'" in answer.headers["Content-Security-Policy"]
    assert "unsafe" not in answer.headers["Content-Security-Policy"]
    assert "URLconf" not in answer.text


def test_a_session_counts_for_nothing_over_plain_http_on_the_lan(db):
    client = Client()
    client.force_login(user_add("pat", "operator", actor="test"))
    lines = [{}, ON_THE_LAN, ON_THE_LAN | {"secure": True}, {"REMOTE_ADDR": "unknown"}]
    assert [client.get("/api/stations", **line).status_code for line in lines] == [200, 401, 200, 401]


def test_the_device_cookie_is_good_for_a_device_and_its_one_job(table):
    client = Client(**ON_THE_LAN)
    paths = (
        "/stations/table/send",
        "/stations/table",
        "/stations/other/send",
        "/api/stations/table/rounds",
        "/metrics",
    )
    client.cookies[DEVICE_COOKIE] = token_add("phone", "phone", "table", actor="test")
    assert [client.get(path).status_code for path in paths] == [200, 403, 403, 403, 403]
    client.cookies[DEVICE_COOKIE] = token_add("program", "operator", actor="test")
    assert client.get("/api/stations").status_code == 401


def test_an_unknown_name_locks_as_a_real_one_does_and_alone(db):
    for number in range(throttle.MOST_FAILURES_A_NAME):
        throttle.note_failure("Nobody", f"192.0.2.{number}")
    assert [throttle.is_throttled(name, "192.0.2.99") for name in ("nobody", "other")] == [True, False]


def test_only_a_visitors_screen_is_translated_and_numbers_never_are(table, client_of):
    client = client_of("operator")
    paths = ("/stations/table/screen", "/stations/table")
    assert [client.get(path, HTTP_ACCEPT_LANGUAGE="es")["Content-Language"] for path in paths] == ["es", "en"]
    with translation.override("es"):
        assert Template("{{ x }} {{ x|floatformat:1 }}").render(Context({"x": 1234.5})) == "1234.5 1234.5"


@pytest.mark.parametrize(
    ("command", "env", "words"),
    [
        ("serve", {"DATABASE_URL": "postgres://127.0.0.1/x"}, "REDIS_URL is not set"),
        ("capture", {"REDIS_URL": "redis://127.0.0.1"}, "DATABASE_URL is not set"),
        ("worker", {}, "needs DATABASE_URL and REDIS_URL"),
        ("doctor", {"DATABASE_URL": "mysql://pat:hunter2@127.0.0.1/x"}, "must start with postgres://"),
        (f"serve --cert {__file__}", {}, "both --cert and --key"),
        (f"serve --cert {__file__} --key {__file__}", {}, "PEM certificate"),
    ],
)
def test_half_a_configuration_is_refused_in_one_line(tmp_path, command, env, words):
    done = Installation(tmp_path, **env).run(*command.split(), check=False)
    [line] = done.stderr.splitlines()
    assert (done.returncode, words in line, "hunter2" in line) == (1, True, False)


def join(client, link, origin):
    """Become the first administrator, as a browser would. Gives the session's Set-Cookie header."""
    csrf = client.get(link).cookies["csrftoken"]
    form = {"name": "pat", "password": PASSWORD, "csrfmiddlewaretoken": csrf}
    answer = client.post(link, data=form, headers={"Origin": origin, "Cookie": f"csrftoken={csrf}"})
    assert (answer.status_code, "Strict-Transport-Security" in answer.headers) == (302, True)
    return next(each for each in answer.headers.get_list("Set-Cookie") if each.startswith("tablewatch_session"))


def test_it_serves_https_with_a_certificate(tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "req -x509 -newkey ed25519 -nodes -subj /CN=pit -addext subjectAltName=IP:127.0.0.1,DNS:pit.example"
    subprocess.run(
        [installed("openssl", "usr/bin/openssl"), *request.split(), "-out", cert, "-keyout", key], check=True
    )
    site = Installation(tmp_path / "home", TABLEWATCH_CERT=str(cert), TABLEWATCH_KEY=str(key))
    site.url = site.url.replace("http", "https")
    trust = ssl.create_default_context(cafile=cert)
    with site, httpx.Client(verify=trust, timeout=60) as client:
        assert "Secure" in join(client, site.printed_link, site.url)
        assert client.get(f"{site.url}/", headers={"Host": "pit.example"}).status_code != 400
        assert client.get(f"{site.url}/", headers={"Host": "other.example"}).status_code == 400
    assert "no issues" in site.run("check", "--deploy").stdout


def test_it_serves_https_behind_a_proxy(tmp_path):
    public = "https://pit.example"
    forwarded = {"X-Forwarded-For": "192.0.2.7", "X-Forwarded-Proto": "https"}
    with Installation(tmp_path, TABLEWATCH_PUBLIC_URL=public) as site, httpx.Client(timeout=60) as proxy:
        assert proxy.get(f"{site.url}/", headers={"Host": "pit.example"}).headers["Location"] == f"{public}/"
        proxy.headers.update(forwarded | {"Host": "pit.example"})
        session = join(proxy, site.printed_link.replace(public, site.url), public).split(";")[0]
        events = site.url.replace("http", "ws") + "/ws/events?after=_system:0"
        with connect(events, additional_headers=forwarded | {"Cookie": session}, origin=public, proxy=None) as line:
            assert any("192.0.2.7" in message for message in line)
        with pytest.raises(InvalidStatus, match="403"):
            connect(events, additional_headers={"X-Forwarded-For": "192.0.2.7", "Cookie": session}, proxy=None)
