from tests.support.rounds import rolled
from webapp.dice.tasks import watch_for_bias
from webapp.rounds.changes import round_void
from webapp.stations.alerts import alert_acknowledge, open_alerts
from webapp.stations.services import station_change


def test_each_dice_set_is_tested_alone_and_flagged_once(table, client_of):
    auditor = client_of("auditor")
    table = station_change("table", equipment="fair", actor="test")
    for face in range(1, 7):
        rolled(table, face, 7 - face)
    rolled(table, 1, 1, sure=False)
    round_void(spoilt := rolled(table, 6, 6), spoilt.version, "Cocked", actor="boss")
    table = station_change("table", equipment="loaded", actor="test")
    for roll in range(70):
        rolled(table, 6, roll % 6 + 1)

    watch_for_bias()
    (alert,) = open_alerts()
    assert alert.message == "Dice set loaded shows evidence of bias."
    alert_acknowledge(alert, actor="boss")
    watch_for_bias()
    assert not open_alerts()

    fair = auditor.get("/api/stations/table/bias?dice_set=fair").json()
    assert (fair["faces"], fair["totals"]["7"], fair["voids"], fair["biased"]) == ([2] * 6, 6, 1, False)
    assert "No evidence of bias" in auditor.get("/stations/table/bias?set=fair").text
    assert "Take these dice out of play" in auditor.get("/stations/table/bias").text
