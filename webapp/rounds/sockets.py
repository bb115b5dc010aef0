from webapp.rounds.browser_camera import BrowserCameraConsumer
from webapp.rounds.feed import BoardConsumer, EventsConsumer

consumers = {
    "ws/events": EventsConsumer,
    "ws/stations/<slug:slug>/events": EventsConsumer,
    "ws/stations/<slug:slug>/board": BoardConsumer,
    "ws/stations/<slug:slug>/camera": BrowserCameraConsumer,
}
