from datetime import datetime
from typing import Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from webapp.accounts import invitations, services
from webapp.accounts.access import authorise
from webapp.accounts.models import Token, User
from webapp.accounts.roles import Can, Role
from webapp.schemas import Done, Given, Id, Label, Name

router = Router(tags=["people"])

StaffRole = Literal["administrator", "operator", "auditor"]


class NewPerson(Given):
    name: Name
    role: StaffRole


class PersonChange(Given):
    role: StaffRole
    active: bool


class Person(Schema):
    id: int
    name: str = Field(validation_alias="username")
    role: str
    active: bool = Field(validation_alias="is_active")


class Link(Schema):
    link: str


class NewToken(Given):
    name: Name
    role: Literal["administrator", "operator", "auditor", "screen"]
    station: Label = ""


class Secret(Schema):
    token: str


class TokenOut(Schema):
    id: int
    name: str
    role: str
    station: str
    created_at: datetime
    expires_at: datetime | None


@router.get("/people", response=list[Person])
def list_people(request: HttpRequest) -> QuerySet[User]:
    authorise(request, Can.ADMINISTER)
    return User.objects.order_by("id")


@router.post("/people", response=Link)
def add_person(request: HttpRequest, person: NewPerson) -> Link:
    """Add a person, and get the link with which they set their password."""
    actor = authorise(request, Can.ADMINISTER).name
    user = services.user_add(person.name, Role(person.role), actor=actor)
    return Link(link=request.build_absolute_uri(invitations.invite_user(user, actor=actor)))


@router.post("/people/{id}", response=Done)
def change_person(request: HttpRequest, id: Id, change: PersonChange) -> Done:
    actor = authorise(request, Can.ADMINISTER).name
    services.user_change(get_object_or_404(User, pk=id), role=Role(change.role), active=change.active, actor=actor)
    return Done()


@router.post("/people/{id}/invitation", response=Link)
def invite_person(request: HttpRequest, id: Id) -> Link:
    """Get a link with which the person sets a new password."""
    actor = authorise(request, Can.ADMINISTER).name
    user = get_object_or_404(User, pk=id, is_active=True)
    return Link(link=request.build_absolute_uri(invitations.invite_user(user, actor=actor)))


@router.get("/tokens", response=list[TokenOut])
def list_tokens(request: HttpRequest) -> QuerySet[Token]:
    authorise(request, Can.ADMINISTER)
    return Token.objects.valid().order_by("id")


@router.post("/tokens", response=Secret)
def add_token(request: HttpRequest, token: NewToken) -> Secret:
    """Make a token. Its secret is shown only in this answer."""
    actor = authorise(request, Can.ADMINISTER).name
    return Secret(token=services.token_add(token.name, Role(token.role), token.station, actor=actor))


@router.post("/tokens/{id}/revoke", response=Done)
def revoke_token(request: HttpRequest, id: Id) -> Done:
    actor = authorise(request, Can.ADMINISTER).name
    services.token_revoke(get_object_or_404(Token, pk=id), actor=actor)
    return Done()
