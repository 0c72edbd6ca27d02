"""Labelled proteins as the arrays that a recipe learns from."""

import logging
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tfpm_core.errors import TfpmError, some_of
from tfpm_core.features.methods import Rgdc, choose_methods
from tfpm_core.features.sources import Computed, LookedUp, Source, positions_of
from tfpm_core.features.table import read_features, refuse_labels_as_features
from tfpm_core.files import FilePath
from tfpm_core.labels import Labelled
from tfpm_core.learning.folds import (
    Indices,
    Labels,
    fewest_groups,
    homolog_groups,
    identical_groups,
)
from tfpm_core.learning.recipe import Recipe
from tfpm_core.profiles.archive import ProfileArchive, open_archive
from tfpm_core.proteins import Protein
from tfpm_core.vocabulary import ALPHABETS

SEARCHED_GAPS = range(6)
FEWEST_IN_A_CLASS = 4

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Dataset:
    """`inputs` has a row of feature values for each protein or, for the CNN, its profile."""

    proteins: list[Protein]
    labels: Labels
    groups: Indices
    inputs: Any
    columns: list[str] = field(default_factory=list)
    # the sets of columns that a search chooses among
    candidates: list[list[int]] = field(default_factory=list)
    profiles: dict[str, Any] | None = None
    selected: bool = False

    def take(self, rows: Indices) -> "Dataset":
        return replace(
            self,
            proteins=[self.proteins[row] for row in rows],
            labels=self.labels[rows],
            groups=self.groups[rows],
            inputs=self.inputs[rows] if self.columns else [self.inputs[row] for row in rows],
        )


def load_dataset(
    labelled: Labelled,
    recipe: Recipe,
    profiles: FilePath | None,
    features: FilePath | None,
    threads: int,
) -> Dataset:
    """Compute or read every protein's input, and refuse labels that cannot be learned safely."""
    if not recipe.allow_leaks:
        _refuse_conflicts(labelled)
    if features:
        _check_table_applies(labelled, recipe, profiles)
    pairs: list[tuple[Protein, Any]]
    with open_archive(profiles) as archive:
        extras: dict[str, Any] = {"profiles": archive and archive.header.provenance()}
        if recipe.classifier == "cnn":
            if archive is None:
                raise TfpmError(
                    "the CNN reads profiles: make them with `tfpm profile`, and give --profiles"
                )
            pairs = [archive.find(protein) for protein in labelled.proteins]
        else:
            source, candidates = _feature_source(recipe, archive, features)
            pairs = [source.values_of(protein) for protein in labelled.proteins]
            extras |= {"columns": source.columns, "candidates": candidates}
            extras["selected"] = isinstance(source, LookedUp) and source.table.selected

    warn_of_skipped([protein for protein, _ in pairs])
    kept = [index for index, (protein, _) in enumerate(pairs) if not protein.skipped]
    proteins, inputs = [pairs[index][0] for index in kept], [pairs[index][1] for index in kept]
    labels = np.array([labelled.labels[index] for index in kept], dtype=bool)
    groups = group_proteins(proteins, recipe.group_homologs, threads)
    if (fewest := fewest_groups(labels, groups)) < FEWEST_IN_A_CLASS:
        raise TfpmError(
            f"each class needs {FEWEST_IN_A_CLASS} distinct proteins (or groups of homologs), "
            f"and one has {fewest}"
        )
    # models take single precision, so they are fitted on it too
    values = (
        np.array(inputs, dtype=np.float32).astype(np.float64) if "columns" in extras else inputs
    )
    if features:
        refuse_labels_as_features(extras["columns"], np.asarray(values), labels.tolist())
    return Dataset(proteins, labels, groups, values, **extras)


def group_proteins(proteins: list[Protein], homologs: bool, threads: int) -> Indices:
    sequences = [protein.sequence for protein in proteins]
    return (
        homolog_groups(sequences, threads) if homologs and proteins else identical_groups(sequences)
    )


def warn_of_skipped(proteins: list[Protein]) -> None:
    if skipped := [f"{p.id} ({p.notes[0]})" for p in proteins if p.skipped]:
        log.warning("%d left out: %s", len(skipped), some_of(skipped))


def _refuse_conflicts(labelled: Labelled) -> None:
    ids: dict[str, dict[bool, str]] = defaultdict(dict)
    for protein, label in zip(labelled.proteins, labelled.labels, strict=True):
        if not protein.skipped:
            ids[protein.sequence][bool(label)] = protein.id
    if both := [f"{pair[True]} = {pair[False]}" for pair in ids.values() if len(pair) == 2]:
        raise TfpmError(
            f"conflicting labels: {len(both)} sequence(s) are both positive and negative "
            f"({some_of(both, 3)}). List them with `tfpm audit` and keep one label for each; "
            "--allow-leaks overrides this, only to reproduce a paper"
        )


def _check_table_applies(labelled: Labelled, recipe: Recipe, profiles: FilePath | None) -> None:
    if profiles or recipe.method or recipe.alphabet or recipe.gap is not None:
        raise TfpmError("--features stands in place of --profiles, --method and its settings")
    if recipe.classifier == "cnn":
        raise TfpmError("the CNN reads profiles, not a feature table")
    counts = Counter(protein.id for protein in labelled.proteins)
    if repeated := [id_ for id_, count in counts.items() if count > 1]:
        raise TfpmError(f"a feature table is matched by id, and these repeat: {some_of(repeated)}")


def _feature_source(
    recipe: Recipe, archive: ProfileArchive | None, features: FilePath | None
) -> tuple[Source, list[list[int]]]:
    source: Source
    if features:
        source = LookedUp(read_features(features))
        return source, [list(range(len(source.columns)))]
    usual = Rgdc()
    alphabet = usual.alphabet if recipe.alphabet is None else recipe.alphabet
    gap = usual.gap if recipe.gap is None else recipe.gap
    methods = choose_methods(
        recipe.method, archive.header.kind if archive else None, alphabet, gap, recipe.max_lag
    )
    if methods != [Rgdc(alphabet, gap)] or recipe.classifier != "svm" or recipe.ranker:
        source = Computed(methods, archive)
        return source, [list(range(len(source.columns)))]
    methods = [
        Rgdc(size, distance)
        for size in (ALPHABETS if recipe.alphabet is None else [alphabet])
        for distance in (SEARCHED_GAPS if recipe.gap is None else [gap])
    ]
    source = Computed(methods, archive)
    return source, [positions_of(method.columns(), source.columns) for method in methods]
