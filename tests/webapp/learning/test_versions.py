import numpy as np
import pytest

from webapp.errors import ConflictError
from webapp.learning import registry, versions
from webapp.learning.models import Version
from webapp.ledger.models import Entry


@pytest.fixture(autouse=True)
def family(db, monkeypatch):
    monkeypatch.setitem(registry.FAMILIES, "toy", registry.Family("toy", "a toy"))


def add(value):
    return versions.version_add("toy", {"value": np.array(value)}, f"Holds {value}.", {"value": value})


def build(arrays):
    return arrays["value"].item()


def in_use():
    loaded = versions.active_model("toy", build)
    return loaded and loaded.model


def test_a_version_is_used_only_once_activated_and_rolls_back_step_by_step(client_of):
    operator = client_of("operator")
    for value in (10, 20, 30):
        add(value)
    assert in_use() is None
    for number in (1, 3):
        assert operator.post("/api/models/toy/activate", {"number": number}, "application/json").status_code == 200
    used = [in_use()]
    while operator.post("/api/models/toy/rollback").status_code == 200:
        used.append(in_use())
    assert used == [30, 10, None]
    assert operator.get("/api/models/toy/versions").json()["count"] == 3
    changes = Entry.objects.filter(type__in=["model.activated", "model.rolled_back"]).order_by("number")
    assert [(entry.details["before"], entry.details["number"]) for entry in changes] == [(0, 1), (1, 3), (3, 1), (1, 0)]
    assert all("operator" in entry.actor for entry in changes)


def test_a_round_finds_its_model_by_name_after_another_is_active():
    first = add(10)
    versions.version_activate("toy", add(20).number)
    assert versions.named_model(first.name, build).model == 10
    assert versions.named_model("toy:1:000000000000", build) is None
    assert versions.named_model("toy:shipped", build) is None


def test_a_routine_update_gives_way_to_a_version_activated_meanwhile():
    first, second = add(10), add(20)
    versions.version_activate("toy", second.number)
    assert versions.version_advance(first.name, "toy", {"value": np.array(11)}, "", {}) is None
    versions.version_advance(second.name, "toy", {"value": np.array(21)}, "", {})
    assert in_use() == 21


def test_objects_are_never_pickled():
    with pytest.raises(ValueError, match="allow_pickle"):
        add({"a": 1})


def test_a_damaged_model_is_refused():
    other, version = add(41), add(42)
    Version.objects.filter(pk=version.pk).update(data=other.data)
    with pytest.raises(ConflictError, match="damaged"):
        versions.named_model(version.name, build)


@pytest.mark.parametrize(
    ("role", "path", "status"),
    [("auditor", "toy/activate", 403), ("operator", "toy/activate", 422), ("operator", "other/activate", 404)],
)
def test_activation_is_refused(client_of, role, path, status):
    assert client_of(role).post(f"/api/models/{path}", {"number": 7}, "application/json").status_code == status
