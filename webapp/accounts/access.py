"""Works out who is asking, and refuses what they may not do."""

from collections.abc import Callable
from functools import wraps
from ipaddress import ip_address
from typing import Any, TypeVar, cast

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.utils.cache import add_never_cache_headers
from ninja.security import APIKeyCookie, HttpBearer

from webapp import navigation
from webapp.accounts.models import Token, User, digest
from webapp.accounts.roles import STAFF, Can, Principal

DEVICE_COOKIE = "tablewatch_device"

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


def principal_of(request: HttpRequest) -> Principal | None:
    """The bearer token if there is one, else the signed-in person, else the paired device."""
    if "principal" not in vars(request):
        vars(request)["principal"] = _identify(request)
    return cast("Principal | None", vars(request)["principal"])


def credential_of(request: HttpRequest) -> str:
    """Tells one token, person or device from another, even where they share a name."""
    principal_of(request)
    return str(vars(request).get("credential", ""))


def is_private_line(request: HttpRequest) -> bool:
    """Whether nobody on the network can read this request."""
    try:
        return request.is_secure() or ip_address(request.META.get("REMOTE_ADDR", "")).is_loopback
    except ValueError:
        return False


def _identify(request: HttpRequest) -> Principal | None:
    scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    tokens = Token.objects.valid
    if scheme.lower() == "bearer":
        token = tokens().filter(digest=digest(secret.strip())).first()
    # A session that is honoured in the clear can be copied off the network. A demo has nothing to guard.
    elif (settings.DEMO or is_private_line(request)) and isinstance(user := getattr(request, "user", None), User):
        vars(request)["credential"] = f"user {user.pk}"
        return user.principal
    elif secret := request.COOKIES.get(DEVICE_COOKIE):
        token = tokens().exclude(role__in=STAFF).filter(digest=digest(secret)).first()
    else:
        return None
    vars(request)["credential"] = token and f"token {token.pk}"
    return token.principal if token else None


def authorise(request: HttpRequest, permission: Can, station: str | None = None) -> Principal:
    """The one who is asking, if they may do this at that station (or, with none, on the whole floor)."""
    principal = principal_of(request)
    if principal is None or not principal.may(permission, station):
        raise PermissionDenied("Your role does not allow this.")
    return principal


def signed_in(view: View) -> View:
    """For a view that calls `authorise` itself."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if principal_of(request) is None:
            if request.path.startswith("/api/"):
                return JsonResponse({"detail": "Unauthorized"}, status=401)
            return redirect_to_login(request.get_full_path())
        response = view(request, **kwargs)
        add_never_cache_headers(response)
        return response

    return cast("View", guarded)


def requires(permission: Can) -> Callable[[View], View]:
    """Guard a page. A `slug` in its URL is the station in question."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
            authorise(request, permission, kwargs.get("slug"))
            return view(request, **kwargs)

        return signed_in(cast("View", guarded))

    return decorate


class BearerToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Principal | None:
        return principal_of(request)


class BrowserCookie(APIKeyCookie):
    """A signed-in or paired browser. Its base class checks the CSRF token."""

    param_name = settings.SESSION_COOKIE_NAME

    def __call__(self, request: HttpRequest) -> Any:
        # A stranger is told to sign in, not that their CSRF token is missing.
        return principal_of(request) and super().__call__(request)

    def authenticate(self, request: HttpRequest, key: str | None) -> Principal | None:
        return principal_of(request)


API_AUTH = [BearerToken(), BrowserCookie()]


def page_context(request: HttpRequest) -> dict[str, Any]:
    principal = principal_of(request)
    may = {can.value: principal.may(can, principal.station) for can in Can} if principal else {}
    links = [link for link in sorted(navigation.links) if may.get(link.permission)]
    return {"principal": principal, "may": may, "links": links, "demo": settings.DEMO}
