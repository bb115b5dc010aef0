import json
from datetime import timedelta

import pytest
from django.db.models import F

from webapp.audit import checkpoints
from webapp.audit.checkpoints import checkpoint_write, read_checkpoints
from webapp.audit.offline.signing import own_fingerprint
from webapp.audit.verification import verify
from webapp.ledger.hashing import GENESIS, entry_hash
from webapp.ledger.models import Chain, Entry
from webapp.rounds import changes
from webapp.rounds.intake import rounds_release
from webapp.rounds.models import Image, Round
from webapp.stations.models import Alert, Station, Venue
from webapp.stations.services import station_change
from webapp.stations.venue import venue_change


def faults(*kept):
    *_, findings = verify(read_checkpoints([("kept", data) for data in kept]))
    return findings.faults


def entry(number):
    return Entry.objects.filter(chain="table", number=number)


def shift_numbers(first, by):
    Entry.objects.filter(chain="table", number__gte=first).update(number=F("number") + 1000)
    Entry.objects.filter(chain="table", number__gte=1000).update(number=F("number") - 1000 + by)
    Chain.objects.filter(name="table").update(length=F("length") + by)


def recompute():
    head, number = GENESIS, 0
    for number, each in enumerate(Entry.objects.filter(chain="table").order_by("number"), 1):
        head = entry_hash(head, "table", number, each.at, each.type, each.actor, each.subject, each.data)
        Entry.objects.filter(pk=each.pk).update(number=number, hash=head)
    Chain.objects.filter(name="table").update(length=number, head=head)


def forge_second_round():
    entry(5).update(data=entry(5).get().data.replace("[3,4]", "[6,6]").replace("3 4", "6 6"))
    result = {"faces": [6, 6], "sure": True, "reason": None}
    Round.objects.filter(summary="3 4").update(summary="6 6", result=result, reading=result)
    recompute()


@pytest.fixture
def record(play):
    """Entry 1 adds the table; 2 to 9 open and read four rounds; 10 corrects the third. All of it is signed."""
    rounds = [play(1, 2, picture=(1, 2)), play(3, 4), play(5, 5), play(2, 6)]
    changes.round_correct(rounds[2], 1, {"faces": [5, 6]}, "Misread", actor="ann")
    checkpoint_write()
    assert faults() == []
    return rounds


def test_every_honest_change_verifies(record, play, table):
    changes.round_void(record[0], 1, "No roll", actor="ann")
    changes.round_confirm(play(1, 1, sure=False), 1, actor="ann")
    changes.round_enter(table, {"faces": [2, 2]}, "Missed", actor="ann", before=record[1])
    venue_change(second_person=True, time_zone="Asia/Macau", actor="ann")
    changes.round_correct(record[1], 1, {"faces": [4, 4]}, "Misread", actor="ann")
    assert faults() == []
    changes.proposal_decide(record[1], 2, approve=True, actor="bo")
    station_change("table", dealer="Zoë", source="rtsp://me:secret@camera.invalid/1", options={"settle": 1}, actor="bo")
    play(held=True, picture=(1, 2))
    assert faults() == []
    rounds_release(table, actor="ann")
    checkpoint_write()
    assert faults() == []
    assert not Alert.objects.exists()


@pytest.mark.parametrize(
    "change", [{"actor": "eve"}, {"at": "2001"}, {"type": "x"}, {"data": "{}"}, {"hash": "0"}, {"subject": 9**9}]
)
def test_an_altered_entry_is_named(record, change):
    entry(5).update(**change)
    entry(8).update(actor="eve")
    assert faults()[0].startswith("Entry 5 of table was altered")


def test_a_missing_entry_is_named_even_if_the_gap_was_closed(record):
    entry(5).delete()
    assert faults()[0].startswith("Entry 5 of table is missing")
    shift_numbers(6, -1)
    assert faults()[0] == "Entry 5 of table is missing, and the later ones were renumbered."


@pytest.mark.parametrize(("first", "second"), [(4, 5), (3, 8), (9, 10)])
def test_reordered_entries_are_named(record, first, second):
    for old, new in ((first, 99), (second, first), (99, second)):
        entry(old).update(number=new)
    assert faults()[0] == f"Entry {first} of table was reordered: it belongs where entry {second} is."


@pytest.mark.parametrize("hashed", [False, True])
def test_an_entry_put_in_the_middle_is_named(record, hashed):
    shift_numbers(6, 1)
    forged = {
        "chain": "table",
        "number": 6,
        "at": "2026",
        "type": "note",
        "actor": "eve",
        "subject": None,
        "data": "{}",
    }
    Entry.objects.create(**forged, hash=entry_hash(entry(5).get().hash, **forged) if hashed else "0")
    assert faults() == ["Entry 6 of table was added."]


@pytest.mark.parametrize(("chain", "number"), [("table", 11), ("ghost", 1)])
def test_an_entry_put_at_the_end_is_named(record, chain, number):
    forged = {
        "chain": chain,
        "number": number,
        "at": "2026",
        "type": "note",
        "actor": "eve",
        "subject": None,
        "data": "{}",
    }
    Entry.objects.create(**forged, hash=entry_hash(entry(10).get().hash if number > 1 else GENESIS, **forged))
    assert faults() == [f"Entry {number} of {chain} was added."]


def test_a_ledger_cut_short_is_caught_by_its_checkpoint_alone(record):
    entry(10).delete()
    undone = {"summary": "5 5", "total": 10, "version": 1, "changed_by": "", "result": F("reading")}
    Round.objects.filter(pk=record[2].pk).update(**undone)
    recompute()
    assert faults() == ["table was cut short: entry 10 is missing, and it had 10 entries."]


def test_a_station_removed_with_its_whole_chain_is_caught(record):
    for model in (Image, Round, Station, Entry, Chain):
        model.objects.all().delete()
    assert faults() == ["table was cut short: entry 1 is missing, and it had 10 entries."]


def test_a_recomputed_chain_is_caught_and_later_checkpoints_do_not_bless_it(record, play):
    play(1, 1)
    forge_second_round()
    assert faults()[0].startswith("table was rewritten between entries 1 and 10")
    next(checkpoints.folder().glob("20*.json")).unlink()
    checkpoint_write()
    checkpoint_write()
    assert faults()[0].startswith("table was rewritten")
    assert "does not continue its last checkpoint" in Alert.objects.get(type="tampering").message


def test_a_kept_checkpoint_catches_a_rewrite_by_someone_who_has_the_key(record, auditor):
    kept = auditor.get("/api/audit/checkpoint").content
    forge_second_round()
    for path in checkpoints.folder().glob("*.json"):
        path.unlink()
    checkpoint_write()
    assert faults() == []
    answer = auditor.post("/api/audit/verify", {"checkpoint": kept.decode()}, content_type="application/json")
    findings = json.loads(answer.getvalue().splitlines()[-1])
    assert (findings["progress"], findings["signer"]) == (1, own_fingerprint())
    assert findings["faults"][0].startswith("table was rewritten")


def test_a_checkpoint_counts_only_unaltered_and_from_the_trusted_key(record):
    signed = checkpoint_write()
    assert faults(json.dumps(json.loads(signed)).encode("utf-8-sig")) == []
    assert "altered after it was signed" in faults(signed.replace(b'"length": 10', b'"length": 9'))[0]
    assert "not a signed checkpoint" in faults(b"[]")[0]
    assert "signed by another key" in read_checkpoints(trusted="0" * 64).faults[0]


@pytest.mark.parametrize(
    "change",
    [
        {"summary": "6 6"},
        {"total": 12},
        {"result": {"faces": [6, 6], "sure": True, "reason": None}},
        {"reading": {"faces": [5, 6], "sure": True, "reason": None}},
        {"status": "void"},
        {"dealer": "Eve"},
        {"equipment": "other"},
        {"changed_by": ""},
        {"place": 0.5},
        {"options": {}},
        {"waits": True},
        {"captured_at": F("captured_at") + timedelta(microseconds=1)},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_round_shown_otherwise_than_its_entries_say_is_named(record, change):
    Round.objects.filter(pk=record[2].pk).update(**change)
    (fault,) = faults()
    assert fault.startswith(f"Round {record[2].pk} was altered ({next(iter(change))})")


def test_a_round_that_was_deleted_added_or_hidden_is_named(record):
    Round.objects.filter(pk=record[0].pk).update(held=True)
    Round.objects.filter(pk=record[1].pk).delete()
    added = Round.objects.get(pk=record[3].pk)
    added.pk, added.place = None, 99
    added.save()
    assert faults() == [
        f"Round {record[1].pk}, which entry 4 of table opens, was deleted.",
        f"Round {added.pk} was added, or its entries were removed: no entry opens it.",
        f"Round {record[0].pk} is marked as withheld, though it is finished.",
    ]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"data": b"other"}, "was altered"),
        ({"data": b"", "sha256": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}, "was altered"),
        ({"role": "replay"}, "was altered"),
        ({"expired": True, "data": b""}, "is marked as expired, but no entry says that it expired"),
    ],
)
def test_an_altered_image_is_named(record, change, said):
    Image.objects.update(**change)
    assert faults() == [f"Image 0 of round {record[0].pk} {said}."]


def test_an_image_moved_to_another_round_is_named_at_both(record):
    Image.objects.update(round=record[1])
    assert faults() == [f"Image 0 of round {record[0].pk} was deleted.", f"Image 0 of round {record[1].pk} was added."]


def test_settings_changed_behind_the_ledger_are_named(record):
    Station.objects.update(name="Another table")
    Venue.objects.create(time_zone="UTC", keep_images_days=1)
    assert faults() == [
        "The settings of the venue were altered: keep_images_days.",
        "The settings of table were altered: name.",
    ]
