from itertools import chain

from django.db import DatabaseError, connection
from django.http import HttpRequest, JsonResponse
from django.urls import path

from webapp.site.api import api
from webapp.site.failures import answer_failure
from webapp.site.parts import parts


def health(request: HttpRequest) -> JsonResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return JsonResponse({"status": "the database is away"}, status=503)
    return JsonResponse({"status": "ready"})


urlpatterns = [path("healthz", health), path("api/", api.urls), *chain(*parts("urls", "urlpatterns"))]
handler500 = answer_failure
