from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from webapp.accounts.access import requires
from webapp.accounts.roles import Can
from webapp.rounds.access import round_for
from webapp.workbench.benches import bench_for, benches


@requires(Can.VIEW)
def workbench(request: HttpRequest, kind: str = "") -> HttpResponse:
    round = None
    if number := request.GET.get("round"):
        if not (number.isdecimal() and len(number) < 19):
            raise Http404("There is no such round.")
        round, _ = round_for(request, Can.VIEW, int(number))
    bench = bench_for(kind or (round.station.kind if round else next(iter(benches()))))
    return render(request, "workbench/workbench.html", {"bench": bench, "benches": benches().values(), "round": round})
