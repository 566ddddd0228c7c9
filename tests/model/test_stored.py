"""model.json"""

import json
import random
import warnings
from dataclasses import replace

import numpy as np
import pytest

from crc_model.integer import Argmax
from crc_model.model import Codec, Model, stored
from crc_model.model.stored import from_json, to_json
from crc_model.support.errors import CrcError
from networks import random_network


def random_model(seed):
    network = random_network(seed, wide=seed % 4 == 0)
    inputs = (Codec("ü\n*/", 0.1 + 0.2, -1e-300),) * len(network.inputs)
    count = len(network.head.outputs)
    if isinstance(network.head, Argmax):
        return Model(network, inputs, (), (1, "1", 2.5, False, "x")[:count])
    return Model(network, inputs, (Codec("y", 1 / 3, 2.0),) * count)


def runs(model):
    codes, _ = model.encode([np.zeros((20, len(model.inputs)))])
    assert len(model.run(codes)) == (1 if model.classes else 20)


@pytest.mark.parametrize("seed", range(24))
def test_a_model_comes_back_the_same(seed):
    model = random_model(seed)
    assert repr(from_json(Model, to_json(model).encode(), "model.json")) == repr(model)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 2', '"version": 3', "Upgrade"),
        ('"version": 2', '"version": "2"', "no format version"),
        ('"version": 2,', '"version": 2, "lanes": 4,', "unknown key 'lanes'.*newer"),
        ('"kind": "saturate"', '"kind": "saturate", "round": 1', "unknown key 'round'"),
        ('"kind": "saturate"', '"kind": "__import__"', "damaged.*kind"),
        ('"kind": "sum"', '"kind": "spike"', "damaged.*kind"),
        ('2,\n "network"', '1,\n "net"', "not laid out as format version 1"),
        ('"shift": ', '"shift": 999', "A shift must be"),
        ('"scale": ', '"scale": -', "scale above 0"),
        pytest.param('"bias": ', '"bias": ' + "[" * 100_000, "damaged", id="deep"),
        pytest.param('"bias": ', '"bias": ' + "9" * 100_000, "damaged", id="long"),
        ('"version": 2,', "", "no format version"),
        ('"delay": 0', '"delay": 0.5', "valid integer"),
        ('"delay": 0', '"dely": 0', "unknown key 'dely'"),
        ('"delay": 0', '"delay": 1000000000', "A delay must be"),
        ("{", "", "damaged"),
    ],
)
def test_damage_is_named(old, new, words):
    text = to_json(random_model(1))
    assert old in text
    with pytest.raises(CrcError, match=words):
        from_json(Model, text.replace(old, new, 1).encode(), "model.json")


def test_any_changed_value_gives_a_model_or_a_clear_error():
    rng, refused = random.Random(0), 0
    for seed in range(150):
        place = fields = json.loads(to_json(random_model(seed)))
        while True:
            key = rng.choice(list(place) if isinstance(place, dict) else range(len(place)))
            if not isinstance(place[key], dict | list) or not place[key] or rng.random() < 0.1:
                break
            place = place[key]
        place[key] = rng.choice([None, -1, 10**400, "x", [], {}, 1.5, True, float("nan")])
        try:
            runs(from_json(Model, json.dumps(fields).encode(), "model.json"))
        except CrcError:
            refused += 1
    assert 100 < refused < 150


def test_any_changed_bytes_give_a_model_or_a_clear_error():
    rng, refused = random.Random(0), 0
    for seed in range(150):
        text = to_json(random_model(seed)).encode()
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice([b"", b"7", b"-", rng.randbytes(2)]) + text[at + 1 :]
        try:
            runs(from_json(Model, text[: rng.choice([None, None, at])], "model.json"))
        except CrcError:
            refused += 1
    assert 50 < refused < 150


def test_a_file_past_the_limit_is_not_parsed(monkeypatch):
    monkeypatch.setattr(stored, "MAX_BYTES", 100)
    with pytest.raises(CrcError, match="the limit"):
        from_json(Model, to_json(random_model(1)).encode(), "model.json")


@pytest.mark.parametrize("seed", range(6))
def test_what_a_head_gives_is_independent_of_when(seed):
    model = random_model(seed)
    network, x = (
        model.network,
        list(np.random.default_rng(seed).normal(size=(3, 40, len(model.inputs)))),
    )
    each, last = (
        replace(model, network=replace(network, head=replace(network.head, results=results)))
        for results in ("sample", "sequence")
    )
    with warnings.catch_warnings(action="ignore"):
        assert np.array_equal([row[-1] for row in each.predict(x)], last.predict(x))
