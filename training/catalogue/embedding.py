"""Put a catalogue into a model file."""

from pathlib import Path

import msgspec
import onnx
from onnx import helper

from tfpm_core.annotation.catalogue import CATALOGUE_KEY, Catalogue
from tfpm_core.annotation.domains import SEARCH_SPACE
from tfpm_core.io.outputs import draft
from tfpm_core.models.saving import amend_card

CREDITS = [
    "Profiles built from Swiss-Prot members (UniProt, CC BY 4.0)",
    "Members picked and aligned with Pfam (CC0), Pfam's consensus sequences (Wehbi 2024), "
    "iTAK (Zheng 2016) and planttfhunter (Almeida-Silva)",
    "Plant family names as in PlantTFDB 5; the rules and seeds are model-labelled",
]


def add_catalogue(model: Path, catalogue: Catalogue) -> None:
    """Store the catalogue in the file, in place of any earlier one, and describe it on the card."""
    graph = onnx.load(str(model))
    metadata = {entry.key: entry.value for entry in graph.metadata_props}
    metadata[CATALOGUE_KEY] = msgspec.json.encode(catalogue).decode()
    helper.set_model_props(graph, metadata)
    with draft(model) as written:
        written.write_bytes(graph.SerializeToString())

    description = {
        "credits": CREDITS,
        "search_space_of_evalues": SEARCH_SPACE,
        "pfam_of_domains": {profile.name: profile.pfam for profile in catalogue.profiles},
    }
    amend_card(model, families=catalogue.families(), catalogue=description)
