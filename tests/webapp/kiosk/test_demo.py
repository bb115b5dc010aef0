import sys

import pytest

from webapp.kiosk import demo
from webapp.stations.models import Station


@pytest.mark.django_db
@pytest.mark.parametrize(("installed", "robot"), [(True, "sim:nxt"), (False, "")])
def test_the_demo_has_a_robot_only_with_its_driver(monkeypatch, installed, robot):
    if not installed:
        monkeypatch.setitem(sys.modules, "nxt", None)
    demo.populate()
    assert Station.objects.get(slug="kiosk").options["robot"] == robot
