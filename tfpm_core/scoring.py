"""Feed a model that answers one question with the input that its card asks for."""

import logging
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from tfpm_core.errors import TfpmError, some_of
from tfpm_core.features.methods import Vector, methods_behind
from tfpm_core.features.sources import Computed, LookedUp, Source, positions_of, require_profiles
from tfpm_core.features.table import read_features
from tfpm_core.files import FilePath
from tfpm_core.model import Model
from tfpm_core.profiles.archive import ProfileArchive
from tfpm_core.profiles.profile import Profile
from tfpm_core.proteins import Protein

# gives the protein with any new note, and its probability unless it is skipped
Scorer = Callable[[Protein], tuple[Protein, float | None]]

_LONGEST_WINDOW = 10_000

log = logging.getLogger(__name__)


def windows_of(profile: Profile, length: int) -> NDArray[np.float32]:
    """Cover a profile with half-overlapping windows of 20 x `length`; a short one is padded."""
    values = profile.values if profile.kind == "pssm" else profile.probabilities()
    padded = np.pad(values.T, ((0, 0), (0, max(length - len(values), 0)))).astype(np.float32)
    last = padded.shape[1] - length
    return np.stack([padded[:, at : at + length] for at in [*range(0, last, length // 2), last]])


def profile_probability(model: Model, profile: Profile) -> float:
    windows = windows_of(profile, min(model.input["length"], _LONGEST_WINDOW))
    return max(float(model.run(window[None])[0][0]) for window in windows)


def feature_probability(model: Model, values: Vector) -> float:
    return float(model.run(values[None].astype(np.float32))[-1][0, 1])


def make_scorer(model: Model, archive: ProfileArchive | None, features: FilePath | None) -> Scorer:
    if archive:
        _warn_of_other_settings(model, archive)
    if model.input["type"] == "features":
        return _feature_scorer(model, archive, features)
    if features:
        raise TfpmError(f"the model {model.name} reads profiles, not a feature table")
    profiles = require_profiles(archive, model.input["kind"])

    def score(protein: Protein) -> tuple[Protein, float | None]:
        protein, profile = profiles.find(protein)
        if profile is None:
            return protein, None
        return protein, profile_probability(model, profile)

    return score


def _warn_of_other_settings(model: Model, archive: ProfileArchive) -> None:
    if model.input.get("profiles") and model.input["profiles"]["engine"] == archive.header.engine:
        trained, given = model.input["profiles"]["settings"], archive.header.settings
        sizes = [
            one.get("sequences", 0)
            for one in (model.input["profiles"]["database"], archive.header.database)
        ]
        if all(sizes) and sizes[1] < sizes[0] / 10:
            log.warning(
                "the model learned from a database of %d sequences, and this has only %d", *sizes
            )
        for name in ("rounds", "evalue"):
            if trained.get(name) != given.get(name):
                message = "the model learned from profiles with --%s %s, and these have %s"
                log.warning(message, name, trained.get(name), given.get(name))


def _feature_scorer(model: Model, archive: ProfileArchive | None, table: FilePath | None) -> Scorer:
    columns = model.input["columns"]
    methods = methods_behind(columns)
    source: Source
    if table:
        source = LookedUp(read_features(table))
    elif methods:
        source = Computed(methods, archive)
    else:
        raise TfpmError(f"the model {model.name} needs --features, with columns {some_of(columns)}")
    positions = np.array(positions_of(columns, source.columns))

    def score(protein: Protein) -> tuple[Protein, float | None]:
        protein, values = source.values_of(protein)
        if values is None:
            return protein, None
        return protein, feature_probability(model, values[positions])

    return score
