"""The ASGI application: static files, pages and the API, and the sockets."""

from collections import ChainMap
from importlib.resources import files
from typing import Any

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import CookieMiddleware
from django.core.handlers.wsgi import WSGIHandler
from django.urls import path
from servestatic import ServeStaticASGI

from webapp.accounts.consumers import NoSuchSocket
from webapp.site.limits import limit_body
from webapp.site.parts import parts

# Views run on a fixed pool of threads. Django's ASGI handler would start a thread and a database connection for
# each request, and gather a streamed export in memory before sending it.
handler: Any = WSGIHandler()
pages = limit_body(WSGIMiddleware(handler, workers=12))

consumers = dict(ChainMap({"<path:anything>": NoSuchSocket}, *parts("sockets", "consumers")))
socket_patterns: Any = [path(route, consumer.as_asgi()) for route, consumer in consumers.items()]

application = ProtocolTypeRouter(
    {
        "http": ServeStaticASGI(pages, root=str(files("frontend") / "static"), prefix="/static/", max_age=0),
        "websocket": CookieMiddleware(URLRouter(socket_patterns)),
    }
)
