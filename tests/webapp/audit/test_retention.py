from datetime import timedelta

from django.utils import timezone

from webapp.audit.checkpoints import read_checkpoints
from webapp.audit.retention import images_expire
from webapp.audit.verification import verify
from webapp.rounds.models import Image
from webapp.stations.venue import venue_change


def kept():
    images_expire()
    assert list(verify(read_checkpoints()))[-1].faults == []
    return [image.round for image in Image.objects.all() if image.data]


def test_images_expire_only_when_asked_and_never_under_a_hold(play, client_of):
    def aged(days, **more):
        return play(1, 2, picture=(1, 2), captured_at=timezone.now() - timedelta(days=days), **more)

    old, disputed, doubtful, withheld, young = aged(12), aged(11), aged(10, sure=False), aged(9, held=True), aged(6.9)
    assert kept() == [old, disputed, doubtful, withheld, young]

    operator, administrator = client_of("operator"), client_of("administrator")
    asked = {"round": disputed.pk, "reason": "A complaint"}
    assert client_of("auditor").post("/api/audit/holds", asked, content_type="application/json").status_code == 403
    hold = operator.post("/api/audit/holds", asked, content_type="application/json").json()
    venue_change(keep_images_days=7, actor="test")
    assert kept() == [disputed, doubtful, withheld, young]
    assert operator.get(f"/api/rounds/{old.pk}/images/0").status_code == 404
    assert "older than 7 days" in operator.get(f"/rounds/{old.pk}").text
    assert "A complaint" in administrator.get("/audit/holds").text

    lift = f"/api/audit/holds/{hold['id']}/lift"
    assert [client.post(lift).status_code for client in (operator, administrator, administrator)] == [403, 200, 409]
    assert kept() == [doubtful, withheld, young]


def test_a_hold_needs_a_reason_and_something_to_cover(table, client_of):
    operator = client_of("operator")
    for asked in ({"station": "table", "reason": " "}, {"station": "", "day": "", "reason": "Why"}):
        assert operator.post("/api/audit/holds", asked, content_type="application/json").status_code == 422
    assert operator.get("/api/audit/holds").json() == []
