from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import auth
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from webapp.accounts import invitations
from webapp.accounts.access import DEVICE_COOKIE, is_private_line, requires
from webapp.accounts.forms import JoinForm, SignInForm
from webapp.accounts.models import Token, User
from webapp.accounts.roles import STAFF, Can, Role
from webapp.errors import RefusalError

LONGEST_COOKIE_S = 400 * 24 * 3600  # Browsers allow no more.


def private_line(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Offer a password box only over HTTPS or on the server's own machine."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if is_private_line(request):
            return view(request, **kwargs)
        return render(request, "accounts/needs_https.html", status=403)

    return guarded


sign_in = private_line(LoginView.as_view(template_name="accounts/sign_in.html", authentication_form=SignInForm))


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("sign-in")


@private_line
def join(request: HttpRequest, code: str) -> HttpResponse:
    invited = invitations.find(code, invitations.Purpose.JOIN).user
    form = JoinForm(request.POST or None, initial={"name": invited.username if invited else ""})
    form.fields["name"].disabled = invited is not None
    if form.is_valid():
        try:
            auth.login(request, invitations.join(code, **form.cleaned_data))
            return redirect("floor")
        except RefusalError as refusal:
            form.add_error("name", refusal.message)
    return render(request, "accounts/join.html", {"form": form, "first": invited is None})


def enter_demo(request: HttpRequest, code: str) -> HttpResponse:
    auth.login(request, invitations.find(code, invitations.Purpose.DEMO).user)
    return redirect("floor")


def pair(request: HttpRequest, code: str) -> HttpResponse:
    invitation, secret = invitations.pair(code)
    # A screen is left unattended, so it must not keep the rights of whoever set it up.
    auth.logout(request)
    response = redirect("send" if invitation.role == Role.PHONE else "screen", invitation.station)
    response.set_cookie(
        DEVICE_COOKIE, secret, LONGEST_COOKIE_S, httponly=True, samesite="Lax", secure=request.is_secure()
    )
    return response


@requires(Can.ADMINISTER)
def people(request: HttpRequest) -> HttpResponse:
    context = {
        "people": User.objects.order_by("-is_active", "username"),
        "tokens": Token.objects.valid().order_by("-id"),
    }
    return render(request, "accounts/people.html", context | {"roles": STAFF})
