"""As docs/architecture.md says, an addition is one new piece and one registering line."""

import shutil
from pathlib import Path
from typing import ClassVar

import numpy as np
from conftest import PROTEINS, QUERIES, STORED, TABLE

from tfpm_core import load_model
from tfpm_core.features import registry as feature_registry
from tfpm_core.features.method import FeatureMethod
from tfpm_core.io import formats
from tfpm_core.models.saving import amend_card
from tfpm_core.prediction import registry as predictor_registry
from tfpm_core.prediction.single_task import Score, SingleTaskPredictor
from tfpm_core.records.cleaning import RawRecord


def read_pairs(lines, name):
    return (RawRecord.from_text(*line.split()[1:]) for line in lines)


def test_an_input_format(tfpm, monkeypatch):
    new = formats.InputFormat("pairs", ("PAIR ",), read_pairs)
    monkeypatch.setattr(formats, "INPUT_FORMATS", [*formats.INPUT_FORMATS, new])

    Path("in.txt").write_text(f"PAIR MAX {PROTEINS['MAX'].lower()}\nPAIR short MK\n")
    rows = tfpm("predict", "in.txt").rows
    assert [(row["family"], row["status"]) for row in rows] == [("bHLH", "ok"), ("", "skipped")]


class Counts(FeatureMethod, frozen=True):
    name: ClassVar = "counts"
    words: ClassVar = ("counts",)
    letters: str = "A"

    @classmethod
    def from_options(cls, words, options):
        return cls("GKRV")

    @classmethod
    def from_columns(cls, columns):
        return []

    def columns(self):
        return [f"counts_{letter}" for letter in self.letters]

    def compute(self, sequences, profiles):
        return np.array([[text.count(one) for one in self.letters] for text in sequences], float)


def test_a_feature_method(tfpm, monkeypatch):
    monkeypatch.setattr(feature_registry, "METHODS", [*feature_registry.METHODS, Counts])

    assert tfpm("features", QUERIES, "--method", "counts").rows[0]["counts_K"] == "11"
    tfpm("train", *TABLE, "--method", "counts", "--task", "tf", "-o", "m.onnx").succeeded()
    specification = {"name": "counts", "settings": {"letters": "GKRV"}}
    assert load_model("m.onnx").card["input"]["methods"] == [specification]
    assert tfpm("predict", QUERIES, "--model", "m.onnx").rows[0]["tf_call"] == "yes"


class ByLength(SingleTaskPredictor):
    def score(self, batch):
        return [Score(protein, len(protein.sequence) / 400) for protein in batch]


def test_a_kind_of_model(tfpm, monkeypatch):
    monkeypatch.setitem(predictor_registry.PREDICTORS, "by-length", f"{__name__}:ByLength")

    shutil.copy(STORED / "model.onnx", "m.onnx")
    amend_card("m.onnx", format_version=2, predictor="by-length", input={"type": "sequence"})
    rows = tfpm("predict", QUERIES, "--model", "m.onnx").rows
    assert [row["tf_call"] for row in rows] == ["no", "no", "no", "yes"]
