from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from webapp.accounts import invitations
from webapp.accounts.models import Invitation, Token, User
from webapp.accounts.services import token_add, user_add, user_change
from webapp.errors import RefusalError
from webapp.ledger.models import Entry

PASSWORD = "three dice in a bowl"


@pytest.fixture
def boss(db, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    user = user_add("boss", "administrator", actor="test")
    user.set_password(PASSWORD)
    user.save()
    return user


def sign_in(client, name="boss", password=PASSWORD, **more):
    return client.post("/sign-in", {"username": name, "password": password}, **more)


def test_a_sign_in_is_in_the_ledger(boss, client):
    assert sign_in(client).status_code == 302
    assert Entry.objects.filter(type="user.signed_in", actor="boss").count() == 1


def test_guessing_is_throttled_and_a_mistyped_password_is_not_recorded(boss, client):
    sign_in(client, name=PASSWORD)
    for _ in range(5):
        sign_in(client, password="a guess")
    assert "Too many failed" in sign_in(client).text
    assert not Entry.objects.filter(data__contains=PASSWORD)


def test_no_password_is_asked_for_or_taken_over_a_plain_network(boss, client):
    elsewhere = {"REMOTE_ADDR": "192.0.2.7"}
    assert 'type="password"' not in client.get("/sign-in", **elsewhere).text
    assert sign_in(client, **elsewhere).status_code == 403
    assert sign_in(client, secure=True, **elsewhere).status_code == 302


def test_the_first_link_to_be_used_spends_the_others(db, client):
    links = [invitations.invite_first_administrator() for _ in range(2)]
    assert "at least 10" in client.post(links[0], {"name": "boss", "password": "short"}).text
    assert client.post(links[0], {"name": "boss", "password": PASSWORD}).status_code == 302
    assert client.post(links[1], {"name": "other", "password": PASSWORD}).status_code == 404
    assert invitations.invite_first_administrator() is None
    assert User.objects.get().role == "administrator"


def test_a_pairing_code_expires(table, client):
    link = invitations.invite_device("phone", "table", actor="test")
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.get(link).status_code == 404


def test_pairing_a_screen_signs_out_whoever_set_it_up(boss, table, client):
    sign_in(client)
    assert client.get(invitations.invite_device("screen", "table", actor="boss"), follow=True).status_code == 200
    assert client.get("/").status_code == 403


def test_a_deactivated_person_is_shut_out_at_once(boss, client):
    sign_in(client)
    with pytest.raises(RefusalError, match="one active administrator"):
        user_change(boss, role="administrator", active=False, actor="test")
    user_add("another", "administrator", actor="test")
    user_change(boss, role="administrator", active=False, actor="test")
    assert client.get("/api/stations").status_code == 401


def test_a_token_is_stored_only_as_a_hash(db):
    secret = token_add("scoreboard", "auditor", actor="test")
    assert secret not in str([*Token.objects.values(), *Entry.objects.values()])


def test_a_signed_in_browser_needs_its_csrf_token(boss):
    client = Client(enforce_csrf_checks=True)
    client.force_login(boss)
    assert client.post("/api/tokens", {"name": "x", "role": "auditor"}, "application/json").status_code == 403
