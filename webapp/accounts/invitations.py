"""Links that let a person or a device in. Each function that makes one gives its path."""

from datetime import timedelta

from django.db import transaction
from django.http import Http404
from django.urls import reverse
from django.utils import timezone

from webapp.accounts.models import Invitation, User, digest, new_secret
from webapp.accounts.roles import Role
from webapp.accounts.services import token_add, user_add
from webapp.ledger import services as ledger
from webapp.ledger.models import MACHINE, SYSTEM

Purpose = Invitation.Purpose

LASTS = {Purpose.JOIN: timedelta(days=1), Purpose.PAIR: timedelta(minutes=5), Purpose.DEMO: timedelta(days=365)}
PHONE_STAYS_PAIRED = timedelta(hours=12)


def invite_first_administrator() -> str | None:
    if User.objects.filter(role=Role.ADMINISTRATOR).exists():
        return None
    return _invite(Purpose.JOIN, Role.ADMINISTRATOR, MACHINE)


@transaction.atomic
def invite_user(user: User, *, actor: str) -> str:
    """A link with which the person sets a password, for the first time or again."""
    Invitation.objects.filter(user=user).delete()
    ledger.append(SYSTEM, "user.invited", {"name": user.username}, actor=actor)
    return _invite(Purpose.JOIN, Role(user.role), actor, user=user)


def invite_device(role: Role, station: str, *, actor: str) -> str:
    return _invite(Purpose.PAIR, role, actor, station=station)


def invite_to_demo() -> str:
    return _invite(Purpose.DEMO, Role.ADMINISTRATOR, MACHINE, user=user_add("demo", Role.ADMINISTRATOR, actor=MACHINE))


def _invite(purpose: Purpose, role: Role, actor: str, *, user: User | None = None, station: str = "") -> str:
    code = new_secret()
    Invitation.objects.filter(expires_at__lt=timezone.now()).delete()
    Invitation.objects.create(
        digest=digest(code),
        purpose=purpose,
        role=role,
        user=user,
        station=station,
        invited_by=actor,
        expires_at=timezone.now() + LASTS[purpose],
    )
    return reverse(purpose.value, args=[code])


def find(code: str, purpose: Purpose) -> Invitation:
    try:
        return Invitation.objects.get(digest=digest(code), purpose=purpose, expires_at__gt=timezone.now())
    except Invitation.DoesNotExist:
        raise Http404("This link has been used or has expired. Ask for a new one.") from None


@transaction.atomic
def join(code: str, name: str, password: str) -> User:
    ledger.lock(SYSTEM)
    invitation = find(code, Purpose.JOIN)
    # Each start printed a link for the first administrator; using one spends them all.
    Invitation.objects.filter(purpose=Purpose.JOIN, user=invitation.user).delete()
    user = invitation.user or user_add(name, Role(invitation.role), actor=invitation.invited_by)
    user.set_password(password)
    user.save(update_fields=["password"])
    ledger.append(SYSTEM, "user.password_set", {"name": user.username}, actor=user.username)
    return user


@transaction.atomic
def pair(code: str) -> tuple[Invitation, str]:
    """Spend a pairing code. Gives it, and the secret of the device's new token."""
    ledger.lock(SYSTEM)
    invitation = find(code, Purpose.PAIR)
    invitation.delete()
    role = Role(invitation.role)
    lasts = PHONE_STAYS_PAIRED if role == Role.PHONE else None
    name = f"{role} at {invitation.station}"
    return invitation, token_add(name, role, invitation.station, actor=invitation.invited_by, lasts=lasts)
