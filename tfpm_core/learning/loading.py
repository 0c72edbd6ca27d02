"""Compute or read the inputs that a recipe needs, for every labelled protein."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tfpm_core.errors import TfpmError, some_of
from tfpm_core.external.threads import Work
from tfpm_core.features.lookup import LookedUp
from tfpm_core.features.method import FeatureMethod, MethodOptions
from tfpm_core.features.registry import choose_methods
from tfpm_core.features.rgdc import Rgdc
from tfpm_core.features.sources import Computed, FeatureSource, describe_all, positions_of
from tfpm_core.features.table import read_features
from tfpm_core.homology.comparison import align_all_pairs
from tfpm_core.homology.relatives import find_groups, identical_groups
from tfpm_core.io.labels import Labelled
from tfpm_core.learning.dataset import Dataset, FeatureSpace
from tfpm_core.learning.folds import fewest_groups
from tfpm_core.learning.leaks import (
    refuse_conflicts,
    refuse_labels_as_features,
    refuse_repeated_ids,
    refuse_row_numbers,
)
from tfpm_core.learning.recipe import Recipe
from tfpm_core.learning.stacked import FEATURE_METHODS
from tfpm_core.models.predictor import ExtraInputs
from tfpm_core.profiles.archive import ProfileArchive, open_archive
from tfpm_core.records.arrays import Labels
from tfpm_core.records.choices import ALPHABETS
from tfpm_core.records.protein import Protein

# The gaps that the code of Nguyen 2022 tries.
_GAPS_TRIED = range(6)
# With fewer groups in a class, a search inside a fold would have nothing to test on.
FEWEST_GROUPS = 4

log = logging.getLogger(__name__)


def load_dataset(labelled: Labelled, recipe: Recipe, inputs: ExtraInputs) -> Dataset:
    """Return the proteins that can be learned from, grouped by identical sequence.

    Those that cannot be learned from are named in a warning.

    Raises:
        TfpmError: The inputs do not suit the recipe, or the labels cannot be learned safely.
    """
    if not recipe.allow_leaks:
        refuse_conflicts(labelled)
    if inputs.features:
        _check_table_applies(labelled, recipe, inputs)

    space, profiles, vectors = FeatureSpace(), [], []
    with open_archive(inputs.profiles) as archive:
        provenance = archive.header.provenance if archive else None
        if recipe.classifier == "cnn":
            found = list(map(_require_archive(archive).find, labelled.proteins))
            records = [protein for protein, _ in found]
            profiles = [profile for _, profile in found if profile is not None]
        else:
            source, space = _feature_source(recipe, archive, inputs)
            records = []
            for protein, row in describe_all(source, labelled.proteins):
                records.append(protein)
                if row is not None:
                    # A model file takes single precision, so the classifier is fitted on that too.
                    vectors.append(row.astype(np.float32))

    proteins, labels = without_skipped(records, labelled.labels)
    groups = identical_groups(protein.sequence for protein in proteins)
    if (fewest := fewest_groups(labels, groups)) < FEWEST_GROUPS:
        raise TfpmError(f"each class needs {FEWEST_GROUPS} distinct proteins, and one has {fewest}")

    values = np.array(vectors, dtype=np.float64).reshape(len(proteins), len(space.columns))
    if inputs.features:
        refuse_labels_as_features(space.columns, values, labels)
    return Dataset(proteins, labels, groups, values, space, profiles, provenance)


def with_homology(data: Dataset, recipe: Recipe, work: Work) -> Dataset:
    """Align all pairs of proteins, and group the homologs if the recipe asks for that."""
    pairs = align_all_pairs(data.sequences, work)
    if not recipe.group_homologs:
        return replace(data, pairs=pairs)
    groups = find_groups(pairs).homologs
    sizes = np.bincount(groups)
    message = "%d proteins form %d groups of homologs; the largest has %d"
    log.info(message, len(groups), len(sizes), sizes.max())
    return replace(data, pairs=pairs, groups=groups)


def without_skipped(
    proteins: Sequence[Protein], labels: Sequence[bool]
) -> tuple[list[Protein], Labels]:
    """Return the proteins that can be scored and their labels, and name the others in a warning."""
    if skipped := [f"{one.id} ({one.notes[0]})" for one in proteins if one.skipped]:
        log.warning("%d left out: %s", len(skipped), some_of(skipped))
    kept = [index for index, protein in enumerate(proteins) if not protein.skipped]
    return [proteins[index] for index in kept], np.array(labels, dtype=bool)[kept]


def _require_archive(archive: ProfileArchive | None) -> ProfileArchive:
    if archive is None:
        raise TfpmError(
            "the CNN reads profiles: make them with `tfpm profile`, and give --profiles"
        )
    return archive


def _check_table_applies(labelled: Labelled, recipe: Recipe, inputs: ExtraInputs) -> None:
    if inputs.profiles or recipe.method or recipe.alphabet or recipe.gap is not None:
        raise TfpmError("--features stands in place of --profiles, --method and its settings")
    if recipe.classifier == "cnn":
        raise TfpmError("the CNN reads profiles, not a feature table")
    refuse_repeated_ids(labelled)


def _feature_source(
    recipe: Recipe, archive: ProfileArchive | None, inputs: ExtraInputs
) -> tuple[FeatureSource, FeatureSpace]:
    if inputs.features:
        table = read_features(inputs.features)
        if not recipe.allow_leaks:
            refuse_row_numbers(table)
        every_column = list(range(len(table.columns)))
        space = FeatureSpace(table.columns, table.methods, [every_column], table.selected)
        return LookedUp(table), space

    profile_kind = archive.header.kind if archive else None
    options = MethodOptions(recipe.alphabet, recipe.gap, recipe.max_lag, profile_kind)
    is_homology = recipe.classifier == "homology"
    methods = FEATURE_METHODS if is_homology else choose_methods(recipe.method, options)
    is_rgdc_alone = [method.name for method in methods] == [Rgdc.name]
    if is_rgdc_alone and recipe.classifier == "svm" and not recipe.ranker:
        # As in Nguyen 2022, the SVM's search also chooses the alphabet and the gap.
        source = Computed(_rgdc_variants(recipe), archive)
        candidates = [positions_of(method.columns(), source.columns) for method in source.methods]
    else:
        source = Computed(methods, archive)
        candidates = [list(range(len(source.columns)))]
    return source, FeatureSpace(source.columns, source.methods, candidates)


def _rgdc_variants(recipe: Recipe) -> list[FeatureMethod]:
    alphabets = list(ALPHABETS) if recipe.alphabet is None else [recipe.alphabet]
    gaps = _GAPS_TRIED if recipe.gap is None else [recipe.gap]
    return [Rgdc(alphabet, gap) for alphabet in alphabets for gap in gaps]
