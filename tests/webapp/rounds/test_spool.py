from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.dice import roll_frame
from webapp.rounds.catches import CONTESTED, STATION_FIELDS, Catch
from webapp.rounds.images import image_of_frame
from webapp.rounds.models import Origin, Round
from webapp.rounds.services import round_open
from webapp.rounds.spool import Spool
from webapp.stations import leases
from webapp.stations.alerts import open_alerts
from webapp.stations.models import Lease, Station
from webapp.stations.services import station_change

IMAGE = image_of_frame(roll_frame([1, 2]))


@pytest.fixture
def spool(tmp_path):
    return Spool(tmp_path)


@pytest.fixture
def first(table):
    return leases.lease_take("table")


def take_over():
    Lease.objects.update(renewed_at=timezone.now() - 2 * leases.LASTS)
    return leases.lease_take("table")


def caught(tenure, frame, seconds=0.0):
    return Catch(
        tenure=tenure,
        frame=frame,
        captured_at=timezone.now() + timedelta(seconds=seconds),
        doubt="",
        station=Station.objects.values(*STATION_FIELDS).get(),
        images=[(IMAGE.facts(), IMAGE.data)],
    )


def record(spool, *catches):
    for catch in catches:
        spool.put(catch)
        spool.drain()
    return list(Round.objects.order_by("place"))


def test_a_camera_has_one_owner_and_only_that_one_is_believed(first):
    assert leases.lease_take("table") is None
    second = take_over()
    assert (leases.lease_renew([first]), leases.lease_renew([second])) == (set(), {"table"})
    leases.owner_report(second, online=True)
    leases.lease_release(first)
    assert (Station.objects.get().online, leases.is_current(second)) == (True, True)


def test_a_catch_drained_twice_is_one_round_with_the_facts_of_its_time(spool, first):
    catch = caught(first, 1, -600)
    station_change("table", dealer="Later", options={"count": 5}, actor="test")
    [round] = record(spool, catch, catch)
    assert (round.captured_at, round.dealer, round.options["count"]) == (catch.captured_at, "", 2)
    assert (bytes(round.images.get().data), spool.waiting()) == (IMAGE.data, [])


def test_late_catches_go_before_a_round_entered_meanwhile_and_keep_their_own_order(spool, first, table):
    early, clock_stepped_back = caught(first, 9, -60), caught(first, 10, -3600)
    spool.put(clock_stepped_back)
    by_hand = round_open(table, Origin.HAND)
    times = [round.captured_at for round in record(spool, early)]
    assert times == [early.captured_at, clock_stepped_back.captured_at, by_hand.captured_at]


@pytest.mark.parametrize("order", [1, -1])
def test_a_throw_that_both_owners_saw_is_one_round(spool, first, order):
    second = take_over()
    assert len(record(spool, *[caught(first, 70, 5.0), caught(second, 3, 5.2)][::order])) == 1


def test_what_the_old_owner_alone_saw_is_kept_and_doubted_only_after_the_takeover(spool, first):
    before = caught(first, 1, -10)
    take_over()
    assert [round.doubt for round in record(spool, before, caught(first, 2, 10))] == ["", CONTESTED]


def test_a_restart_under_a_clock_stepped_back_takes_no_old_round_for_a_twin(spool, first):
    record(spool, caught(first, 1))
    assert len(record(spool, caught(take_over(), 1))) == 2


def test_a_damaged_file_is_set_aside_with_an_alert_and_holds_up_nothing(spool, first):
    (spool.folder / "0.json").write_text('{"tenure": ')
    assert len(record(spool, caught(first, 1))) == 1
    assert [alert.type for alert in open_alerts()] == ["spool"]
    assert [path.name for path in spool.folder.iterdir()] == ["0.failed"]
