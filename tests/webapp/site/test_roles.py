"""Every route and socket against every role. A new route is for staff until it is named here."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import URLPattern, get_resolver
from websockets.exceptions import InvalidStatus

from tests.support.dice import roll_jpeg
from webapp.accounts.access import DEVICE_COOKIE
from webapp.rounds.images import image_of_upload
from webapp.rounds.intake import round_submit
from webapp.rounds.models import Origin
from webapp.site.api import api
from webapp.site.asgi import consumers
from webapp.stations.services import station_add

ADMINISTRATORS = {"administrator"}
OPERATORS = ADMINISTRATORS | {"operator"}
STAFF = OPERATORS | {"auditor"}
ASKERS = [(role, "") for role in sorted(STAFF)] + [
    (role, station) for role in ("operator", "screen", "phone") for station in ("table", "other")
]

OPEN = {"/healthz", "/sign-in", "/sign-out", "/join/{code}", "/pair/{code}", "/enter/{code}"}
UNUSUAL = {
    r". /(api/)?(people|tokens).*": ADMINISTRATORS,
    r"G /(new-station|settings|stations/{slug}/(settings|setup|robot))": ADMINISTRATORS,
    r"P /api/(stations|previews|venue|audit/holds/.*|stations/{slug}(/(advice|setup|robot))?)": ADMINISTRATORS,
    r"G /stations/{slug}/screen": STAFF | {"screen"},
    r"G /stations/{slug}/send|P /api/stations/{slug}/rounds": OPERATORS | {"phone"},
    r"P /api/(audit/verify|workbench/.*)": STAFF,
}
NARROWED = ("get", "/api/stations")
"""A token that is confined to a station may ask this, and is told of that station alone."""
SOCKETS = {
    "ws/events": STAFF,
    "ws/stations/<slug:slug>/events": STAFF,
    "ws/stations/<slug:slug>/video": STAFF,
    "ws/stations/<slug:slug>/board": STAFF | {"screen"},
    "ws/stations/<slug:slug>/camera": OPERATORS,
    "ws/stations/<slug:slug>/kiosk": OPERATORS | {"screen"},
    "<path:anything>": set(),
}

# Enough for any call to pass validation, and so to reach its guard.
BODY = {
    "name": "x",
    "role": "auditor",
    "source": "",
    "active": True,
    "kind": "dice",
    "reason": "x",
    "version": 99,
    "number": 1,
    "time_zone": "UTC",
    "day_starts": 6,
    "second_person": False,
    "keep_images_days": None,
    "result": {"faces": [1, 2]},
    "round": 1,
}
SCHEMA, JSON = api.get_openapi_schema(), "application/json"
SPECIAL = {"jar": {"action": "undo"}, "robot": {"action": "show"}, "pairings": {"role": "screen"}}


def routes():
    pages = (str(each.pattern) for each in get_resolver().url_patterns if isinstance(each, URLPattern))
    yield from (("get", "/" + re.sub(r"<\w+:(\w+)>", r"{\1}", page), {}) for page in pages)
    for path, operations in SCHEMA["paths"].items():
        yield from ((method, path, operation) for method, operation in operations.items())


def who_may(method, path):
    unusual = (roles for pattern, roles in UNUSUAL.items() if re.fullmatch(pattern, f"{method[0].upper()} {path}"))
    return next(unusual, STAFF if method == "get" else OPERATORS)


def ask(client, method, path, operation, round):
    url = path.format(slug="table", id=round.pk if "rounds" in path else 999, index=0, family="coins", kind="dice")
    if method == "get":
        return client.get(url + ("?station=table" if "/audit" in path else ""))
    content = operation.get("requestBody", {}).get("content", {})
    if "multipart/form-data" in content:
        files = {name: SimpleUploadedFile("x.jpg", b"no picture") for name in ("image", "pictures")}
        return client.post(url, {"name": "x", "cents": 1, "diameter_mm": 20} | files)
    schema = SCHEMA["components"]["schemas"][content[JSON]["schema"]["$ref"].split("/")[-1]] if content else {}
    body = BODY | SPECIAL.get(path.split("/")[-1], {})
    return client.post(
        url, {name: body[name] for name in schema.get("properties", []) if name in body}, content_type=JSON
    )


@pytest.fixture
def round(table):
    station_add("other", "dice", actor="test")
    return round_submit(table, Origin.UPLOAD, [image_of_upload(roll_jpeg([1, 2]))])


@pytest.mark.parametrize(("role", "station"), ASKERS)
def test_every_route_admits_only_those_who_may(client_of, round, monkeypatch, role, station):
    monkeypatch.setattr("webapp.site.limits.BURST_S", 60)
    client, wrong = client_of(role, station), []
    for method, path, operation in routes():
        if path not in OPEN:
            of_the_table = re.search(r"{slug}|/rounds/{id}|/api/audit/(rounds|events|report|reread|export)", path)
            of_the_table = of_the_table or (method, path) == ("post", "/api/audit/holds")
            in_reach = not station or (method, path) == NARROWED or (station == "table" and bool(of_the_table))
            may = role in who_may(method, path) and in_reach
            status = ask(client, method, path, operation, round).status_code
            if (status == 403) == may or status >= 500 or status == 401:
                wrong.append((method, path, status))
    assert not wrong, str(wrong)


def test_a_stranger_is_sent_to_sign_in_from_every_route(round):
    for method, path, operation in [*routes(), ("get", "/api/openapi.json", {})]:
        if path not in OPEN:
            answer = ask(Client(), method, path, operation, round)
            assert answer.status_code == 401 or answer["Location"].startswith("/sign-in?"), path


def token_of(server, role, slug):
    if role == "phone":
        with server.client() as phone:
            phone.get(server.post(f"/stations/{slug}/pairings", role=role)["link"])
            return phone.cookies[DEVICE_COOKIE]
    return "unknown" if role == "stranger" else server.token(role, slug)


def test_every_socket_admits_only_those_who_may(server):
    assert SOCKETS.keys() == consumers.keys()
    for slug in ("roles-table", "roles-other"):
        server.station(slug)
    for role, station in [*ASKERS, ("stranger", "")]:
        token = token_of(server, role, station and f"roles-{station}")
        for route, roles in SOCKETS.items():
            may = role in roles and (not station or (station == "table" and "<slug" in route))
            try:
                with server.socket("/" + route.replace("<slug:slug>", "roles-table"), token):
                    status = 101
            except InvalidStatus as refusal:
                status = refusal.response.status_code
            assert status == (101 if may else 403), (role, station, route)
