from webapp.background import every
from webapp.stations import leases


@every(1)
def expire_leases() -> None:
    for slug in leases.lapsed().exclude(station__online=False).values_list("station", flat=True):
        leases.lease_expire(slug)
