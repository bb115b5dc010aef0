"""People and tokens."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from webapp.accounts.models import Invitation, Token, User, digest, new_secret
from webapp.accounts.roles import STAFF, Role
from webapp.errors import ConflictError, RefusalError
from webapp.ledger import services as ledger
from webapp.ledger.models import MACHINE, SYSTEM, Chain

COMMAND_LINE = "command:line"
"""The actor of what is done at the server's own prompt. No person's name can hold a colon."""


@transaction.atomic
def user_add(name: str, role: Role, *, actor: str) -> User:
    """Add a person who has no password yet."""
    chain = ledger.lock(SYSTEM)
    user = User(username=name.strip(), role=role)
    user.set_unusable_password()
    if role not in STAFF:
        raise RefusalError(f"A person's role is one of: {', '.join(STAFF)}.")
    if user.username.lower() == MACHINE or User.objects.filter(username__iexact=user.username).exists():
        raise ConflictError(f"The name {user.username} is taken.")
    try:
        user.full_clean()
    except ValidationError as error:
        raise RefusalError(" ".join(error.messages)) from None
    user.save()
    ledger.append(chain, "user.added", {"name": user.username, "role": role}, actor=actor)
    return user


@transaction.atomic
def user_change(user: User, *, role: Role, active: bool, actor: str) -> None:
    chain = ledger.lock(SYSTEM)
    others = User.objects.filter(role=Role.ADMINISTRATOR, is_active=True).exclude(pk=user.pk)
    if user.role == Role.ADMINISTRATOR and not (role == Role.ADMINISTRATOR and active) and not others.exists():
        raise ConflictError("There must be one active administrator. Make another first.")
    user.role, user.is_active = role, active
    user.save(update_fields=["role", "is_active"])
    if not active:
        Invitation.objects.filter(user=user).delete()
    ledger.append(chain, "user.changed", {"name": user.username, "role": role, "active": active}, actor=actor)


@transaction.atomic
def token_add(name: str, role: Role, station: str = "", *, actor: str, lasts: timedelta | None = None) -> str:
    """Make a token and give its secret, which is not stored."""
    if not (name := name.strip()) or len(name) > 60 or not name.isprintable():
        raise RefusalError("A token's name is 1 to 60 printable characters.")
    if role not in STAFF and not station:
        raise RefusalError(f"A {role} token needs a station.")
    if station and (station == SYSTEM or not Chain.objects.filter(name=station).exists()):
        raise RefusalError(f"There is no station {station}.")
    secret = new_secret()
    expires_at = timezone.now() + lasts if lasts else None
    token = Token.objects.create(name=name, role=role, station=station, digest=digest(secret), expires_at=expires_at)
    ledger.append(SYSTEM, "token.added", {"id": token.pk, "name": name, "role": role, "station": station}, actor=actor)
    return secret


@transaction.atomic
def token_revoke(token: Token, *, actor: str) -> None:
    token.revoked = True
    token.save(update_fields=["revoked"])
    ledger.append(SYSTEM, "token.revoked", {"id": token.pk, "name": token.name}, actor=actor)
