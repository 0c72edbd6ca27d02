"""The feature methods, and how to get one from a user's words, a table's columns or a card."""

import re
from collections.abc import Sequence

import msgspec

from tfpm_core.errors import TfpmError
from tfpm_core.features.composition import Composition
from tfpm_core.features.covariances import Covariances
from tfpm_core.features.method import FeatureMethod, MethodOptions
from tfpm_core.features.rgdc import Rgdc
from tfpm_core.models.card import MethodSpecification

# Columns come in this order.
METHODS: list[type[FeatureMethod]] = [
    Rgdc,
    Covariances,
    Composition,
]


def choose_methods(
    words: str | Sequence[str] | None, options: MethodOptions
) -> list[FeatureMethod]:
    """Return the methods that a user asks for, as in "aac,act".

    With no words, profiles are described by their covariances, and sequences by RGDC.
    """
    if not words:
        words = Covariances.words if options.profile_kind else Rgdc.words
    text = ",".join(map(str, words)) if isinstance(words, list | tuple) else str(words)
    asked = set(re.split(r"[,+\s]+", text.strip().lower()))

    known = [word for method in METHODS for word in method.words]
    if unknown := asked.difference(known):
        raise TfpmError(f"unknown feature method {min(unknown)!r}: choose from {', '.join(known)}")
    return [
        method.from_options(asked, options)
        for method in METHODS
        if asked.intersection(method.words)
    ]


def columns_of(methods: Sequence[FeatureMethod]) -> list[str]:
    return [column for method in methods for column in method.columns()]


def methods_among(columns: Sequence[str]) -> list[FeatureMethod]:
    """Return the methods that any of these columns come from.

    A feature table has nothing but its columns' names to say how it was made.
    """
    methods = [found for method in METHODS for found in method.from_columns(columns)]
    return [method for method in methods if not set(method.columns()).isdisjoint(columns)]


def recognise_methods(columns: Sequence[str]) -> list[FeatureMethod]:
    """Return methods that compute all these columns, or none if any column is the user's own."""
    methods = methods_among(columns)
    return methods if set(columns) <= set(columns_of(methods)) else []


def specification_of(method: FeatureMethod) -> MethodSpecification:
    # Going through JSON gives the settings just as they will be when the card is read again.
    return MethodSpecification(method.name, msgspec.json.decode(msgspec.json.encode(method)))


def method_from(specification: MethodSpecification) -> FeatureMethod:
    """Return the method that a model's card specifies."""
    for method in METHODS:
        if method.name == specification.name:
            try:
                return msgspec.convert(specification.settings, method)
            except msgspec.ValidationError as error:
                raise TfpmError(f"the model's settings of {method.name} are damaged") from error
    raise TfpmError(
        f"the model needs the feature method {specification.name}, which this release lacks: "
        "upgrade tfpm-core"
    )
