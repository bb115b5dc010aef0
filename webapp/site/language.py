"""Visitors' screens speak their language; staff pages and the record stay English."""

import re

from django.conf import settings
from django.http import HttpRequest
from django.middleware.locale import LocaleMiddleware
from django.utils import translation

FOR_VISITORS = re.compile(r"/kiosk/|/stations/[^/]+/screen")


class VisitorsLocaleMiddleware(LocaleMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        if FOR_VISITORS.match(request.path):
            super().process_request(request)
        else:
            translation.activate(settings.LANGUAGE_CODE)
