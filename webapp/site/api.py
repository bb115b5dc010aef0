"""The HTTP API: every app's router behind one sign-in. The pages make their changes through it too."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import ValidationError

from engine.pictures import PictureError
from webapp.accounts.access import API_AUTH, signed_in
from webapp.errors import RefusalError, explain
from webapp.site.parts import parts

api = NinjaAPI(title="Tablewatch", version="1", auth=API_AUTH, docs_url=None, docs_decorator=signed_in)
for router in parts("api", "router"):
    api.add_router("", router)


def _answer_with(kind: type[Exception], status: int) -> None:
    @api.exception_handler(kind)
    def answer(request: HttpRequest, error: Exception) -> HttpResponse:
        return api.create_response(request, {"detail": str(error)}, status=getattr(error, "status", status))


_answer_with(RefusalError, 422)
_answer_with(PictureError, 422)
_answer_with(PermissionDenied, 403)


@api.exception_handler(ValidationError)
def _answer_invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    # Pydantic's own list would echo the input, and that may be a camera's password.
    return api.create_response(request, {"detail": explain(error.errors)}, status=422)
