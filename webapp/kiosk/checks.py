from collections.abc import Iterator

from engine.hands import weights
from webapp.health import Finding, Level, check
from webapp.home import weights_folder
from webapp.kiosk import robots
from webapp.stations.models import Station


@check("Kiosks")
def hands_and_robots() -> Iterator[Finding]:
    kiosks = Station.objects.filter(kind="rps", retired=False)
    if not kiosks:
        return
    if problem := weights.problem(weights_folder()):
        yield Finding("Hand weights", problem, Level.WARNING, "Kiosks play by buttons until `tablewatch models fetch`.")
    else:
        yield Finding("Hand weights", "In place.")
    for station in kiosks:
        if station.options["robot"]:
            status, subject = robots.status_of(station), f"The robot of {station.name}"
            if status["problem"]:
                command = f"tablewatch capture --station {station.slug}"
                advice = f"Check its cable and batteries. When scaled out, run `{command}` beside it."
                yield Finding(subject, status["problem"], Level.WARNING, advice)
            else:
                yield Finding(
                    subject, f"Battery at {status['battery_mv']} mV." if status["connected"] else "Connecting."
                )
