import json

import numpy as np
import pytest

from lookahead import InputError, storage

WEIGHTS = {"turned": np.arange(6, dtype=np.float32).reshape(2, 3).T, "flags": np.array([True])}
ABOUT = {"skills": ["Brüche", "007"], "step": 0.1}


@pytest.fixture
def stem(tmp_path):
    storage.save(tmp_path / "model", WEIGHTS, ABOUT)
    return tmp_path / "model"


def test_what_is_saved_comes_back_with_its_types_and_order(stem):
    weights, about = storage.load(stem)
    assert about == ABOUT and weights.keys() == WEIGHTS.keys()
    for name, array in WEIGHTS.items():
        np.testing.assert_array_equal(weights[name], array, strict=True)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_model_that_diverged_does_not_replace_the_last_one(stem, value):
    with pytest.raises(FloatingPointError, match='diverged: its "bias"'):
        storage.save(stem, {"bias": np.array([0, value])}, {})
    assert storage.load(stem)[1] == ABOUT


@pytest.mark.parametrize("suffix", [".json", ".safetensors"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: b"[]",
        lambda content: b"\xff\xfe\x00",
        lambda content: content[:-1],
        lambda content: content[:-1] + bytes([content[-1] ^ 1]),
        lambda content: content.replace(b"0.1", b"0.2").replace(b"turned", b"burned"),
    ],
)
def test_a_damaged_file_is_refused_by_name(stem, suffix, damage):
    file = stem.with_suffix(suffix)
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(InputError, match=f"{file.name}.* is damaged"):
        storage.load(stem)


@pytest.mark.parametrize("suffix", [".json", ".safetensors"])
def test_a_missing_file_is_named(stem, suffix):
    stem.with_suffix(suffix).unlink()
    with pytest.raises(InputError, match=f"model{suffix}: No such file"):
        storage.load(stem)


def test_a_newer_file_asks_for_an_upgrade_whatever_else_it_holds(stem):
    stem.with_suffix(".json").write_text(json.dumps({"format_version": storage.FORMAT_VERSION + 1}))
    with pytest.raises(InputError, match=r"newer.*Upgrade"):
        storage.load(stem)
