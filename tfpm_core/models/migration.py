"""Bring the card of a model that an earlier release trained up to the current format."""

from tfpm_core.errors import TfpmError, check_version
from tfpm_core.models.card import FORMAT_VERSION, Json

_PREDICTOR_OF_INPUT = {"features": "features", "profile": "profile-windows"}


def migrate(card: Json, model_name: str) -> Json:
    """Return the card in the current format. One that is damaged is left for validation to refuse.

    Raises:
        TfpmError: It is from a later release, or is an old copy of a bundled model.
    """
    check_version(f"the model {model_name}", card.get("format_version"), FORMAT_VERSION)
    if card["format_version"] == 1:
        card = _from_format_1(card, model_name)
    return card


def _from_format_1(card: Json, model_name: str) -> Json:
    """Format 1 did not name the predictor, and did not store the feature methods."""
    # Only bundled models had a name.
    if card.get("name"):
        raise TfpmError(
            f"{model_name} is an earlier release's copy of the bundled model {card['name']}, "
            "which this release does not run; give a bundled model by its name"
        )
    model_input = card.get("input")
    if not isinstance(model_input, dict):
        return card
    kind = str(model_input.get("type"))
    if kind == "features":
        # With no methods stored, they are recognised by the columns' names, as in a feature table.
        model_input = model_input | {"methods": []}
    changes = {"predictor": _PREDICTOR_OF_INPUT.get(kind), "input": model_input}
    return card | changes | {"format_version": FORMAT_VERSION}
