import io
import socket
from contextlib import ExitStack

import pytest
from django.db import connection
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.dice import roll_jpeg
from webapp.rounds.models import Round
from webapp.site import limits


def status_of(server, request):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as line:
        line.sendall(request)
        return int(line.recv(1000).split()[1])


@pytest.mark.parametrize(
    ("path", "header", "status"),
    [
        ("/api/stations/any/rounds", "Content-Length: 40000000", 401),
        ("/sign-in", "Content-Length: 40000000", 401),
        ("/api/stations/any/rounds", "Content-Length: 60000000", 413),
        ("/api/stations/any/rounds", "Transfer-Encoding: chunked", 411),
    ],
)
def test_an_upload_is_refused_before_a_byte_of_it_is_sent(server, path, header, status):
    assert status_of(server, f"POST {path} HTTP/1.1\r\nHost: localhost\r\n{header}\r\n\r\n".encode()) == status


def test_strangers_who_never_finish_a_form_hold_up_nobody(server):
    lines = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(20)]
    head = f"POST /sign-in HTTP/1.1\r\nHost: localhost\r\nCookie: csrftoken={'a' * 32}\r\nContent-Length: 99\r\n"
    for line in lines:
        line.sendall(f"{head}Content-Type: application/x-www-form-urlencoded\r\n\r\nusername=".encode())
    assert server.client().get("/healthz").status_code == 200
    for line in lines:
        line.setblocking(False)
        with line, pytest.raises(BlockingIOError):
            line.recv(1)


def test_an_operator_may_ask_500_times_a_second_for_ever_and_no_faster():
    rates = limits.Rates()
    assert all(rates.admit("steady", limits.STAFF.a_second, tick / 500) for tick in range(30_000))
    admitted = sum(rates.admit("greedy", limits.STAFF.a_second, tick / 1000) for tick in range(60_000))
    assert admitted == pytest.approx(500 * (60 + limits.BURST_S), abs=2)


def test_a_device_over_its_rate_is_refused_and_its_namesake_is_not(table, client_of, monkeypatch):
    monkeypatch.setitem(limits.DEVICES, "phone", limits.Allowance(0.3, 1000))
    phone, namesake = client_of("phone", "table"), client_of("phone", "table")
    assert phone.get("/stations/table/send").status_code == 200
    refused = next(answer for _ in range(50) if (answer := phone.get("/stations/table/send")).status_code != 200)
    assert (refused.status_code, refused["Retry-After"]) == (429, "1")
    phone.defaults.update(namesake.defaults)
    assert phone.get("/stations/table/send").status_code == 200


def test_a_screen_may_not_send_a_large_body(table, client_of):
    answer = client_of("screen", "table").post("/api/stations/table/rounds", bytes(3_000_000), "image/jpeg")
    assert (answer.status_code, answer.json()["detail"]) == (413, "The upload is larger than 2 MB.")


@pytest.mark.parametrize(
    ("messages", "code"), [([bytes(3_000_000)], "1009"), (["x"] * 5000, "4429")], ids=["big", "fast"]
)
def test_a_socket_that_is_flooded_closes(server, messages, code):
    def flood():
        for message in messages:
            line.send(message)
        while True:
            line.recv(60)

    with server.socket("/ws/events") as line, pytest.raises(ConnectionClosed, match=f"{code}|no close frame"):
        flood()


def test_a_screen_has_a_few_sockets_only(server):
    server.station("many-sockets")
    token = server.token("screen", "many-sockets")
    with ExitStack() as lines:
        for _ in range(20):
            lines.enter_context(server.socket("/ws/stations/many-sockets/board", token))
        with pytest.raises(InvalidStatus, match="403"):
            server.socket("/ws/stations/many-sockets/board", token)


def test_a_full_database_answers_507_and_stores_nothing(transactional_db, table, client_of):
    client = client_of("operator")
    client.raise_request_exception = False
    picture = io.BytesIO(roll_jpeg([1, 2]))
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")
        answer = client.post("/api/stations/table/rounds", {"image": picture})
        cursor.execute("PRAGMA max_page_count = 1000000000")
    assert (answer.status_code, Round.objects.count()) == (507, 0)
    assert "disk is full" in answer.json()["detail"]
