from webapp.audit import reread
from webapp.ledger.models import Entry
from webapp.rounds.models import Image, Round


def test_reading_again_lists_the_disagreements_and_changes_nothing(play, auditor, monkeypatch):
    monkeypatch.setattr(reread, "STEP_ROUNDS", 2)
    broken, misread, _ = play(1, 2, picture=(1, 2)), play(3, 3, picture=(1, 2)), play(1, 2, picture=(1, 2))
    Image.objects.filter(round=broken).update(data=b"damaged")
    play(4, 4)
    play(held=True, picture=(1, 2))
    before = list(Round.objects.values()), Entry.objects.count()

    steps = [auditor.get("/api/audit/reread?method=grey").json()]
    while steps[-1]["next"]:
        steps.append(auditor.get(f"/api/audit/reread?method=grey&before={steps[-1]['next']}").json())
    assert (steps[0]["left"], sum(step["read"] for step in steps)) == (3, 3)
    first, second = (each for step in steps for each in step["disagreements"])
    assert (first["round"], first["stands"], first["read_now"]) == (misread.pk, "3 3", "1 2")
    assert first["model"].startswith("grey")
    assert (second["round"], second["sure"]) == (broken.pk, False)
    assert (list(Round.objects.values()), Entry.objects.count()) == before


def test_an_unknown_method_is_refused_with_the_known_ones(auditor):
    answer = auditor.get("/api/audit/reread?method=guess")
    assert (answer.status_code, "grey" in answer.json()["detail"]) == (422, True)
