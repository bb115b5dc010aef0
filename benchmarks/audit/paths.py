"""What is asked of the long history."""

from datetime import date, timedelta


def pages(rounds: int) -> list[str]:
    tables = [f"/stations/table-{number}{page}" for number in (1, 5, 10) for page in ("", "/screen", "/bias")]
    lists = ["/rounds", f"/rounds?offset={rounds // 11}", "/calls", "/bias"]
    return [
        *("/", "/review", "/review?station=table-1", f"/rounds/{rounds // 2}", *tables),
        *("/stations/table-1/setup?after=0", "/people", "/settings", "/status", "/robot", "/coins"),
        *("/audit/holds", "/audit/verify", "/audit/reread", "/audit/report", "/audit/events"),
        *("/audit/events?type=camera", "/audit/events?actor=nobody", "/audit/events?station=table-1&type=alert"),
        *(f"/api/stations/table-10{each}" for each in lists),
        *("/api/stations", "/api/review", "/api/alerts", f"/api/rounds/{rounds // 2}/history", "/api/audit/events"),
    ]


def reports(day: date) -> list[str]:
    return [f"/audit/report?day={day}", f"/audit/report?day={day}&station=table-1", f"/api/audit/report?day={day}"]


def searches(day: date, rounds: int) -> list[str]:
    """Common filters, rare ones, and mixes that match nothing, which are the slowest."""
    alone = [
        *("", "station=table-3", "status=scored", "status=void", "status=review", "origin=camera", "origin=hand"),
        *("dealer=Dealer+7", "dealer=Nobody", "equipment=table-2-set-9", "equipment=table-10-set-0", "total=7"),
        *("total=18", "total=99", "face=6", "face=9", "result=1+1+1", "result=9+9", "change=corrected"),
        *("changed_by=boss-1", "changed_by=nobody", f"day={day}", f"until={day}", f"before={rounds // 2}", "round=5"),
    ]
    mixed = [
        f"station=table-1&day={day}&dealer=Dealer+7",
        f"since={day - timedelta(days=20)}&until={day}&total=3&status=void",
        f"change=voided&day={day}",
        "station=table-10&equipment=table-10-set-0&status=scored&face=6",
        "station=table-10&equipment=table-10-set-0&face=9",
        "station=table-10&status=scored&origin=hand",
        "station=table-10&change=corrected&status=scored",
        "changed_by=boss-2&status=void&face=3",
        "status=scored&origin=camera&total=3&face=6",
        "status=void&dealer=Nobody",
        "face=6&result=1+2",
        "face=6&origin=hand",
    ]
    return [f"/audit?{query}" for query in alone + mixed] + [f"/api/audit/rounds?{query}" for query in mixed[:3]]
