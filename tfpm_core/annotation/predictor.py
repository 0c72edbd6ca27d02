"""The default model's predictor, which fills every column from the sequence alone."""

from collections.abc import Sequence
from contextlib import ExitStack

from tfpm_core.annotation.card import AnnotationCard
from tfpm_core.annotation.families import find_family, strongest_region
from tfpm_core.annotation.methylation import infer_methylation
from tfpm_core.annotation.network import NetworkOutput, run_network
from tfpm_core.errors import TfpmError
from tfpm_core.models.model import Model
from tfpm_core.models.predictor import ExtraInputs, Predictor
from tfpm_core.models.runtime import unusable
from tfpm_core.records.layout import FULL_LAYOUT
from tfpm_core.records.prediction import PROBABILITY_DIGITS, Prediction, Result, blank_row
from tfpm_core.records.protein import Protein


class Annotator(Predictor):
    """Calls DNA binders and TFs, and describes each TF."""

    layout = FULL_LAYOUT

    def __init__(self, model: Model, inputs: ExtraInputs, resources: ExitStack) -> None:
        if inputs.profiles or inputs.features:
            raise TfpmError(
                f"the model {model.name} reads only sequences: leave out --profiles and "
                "--features, or choose another --model"
            )
        if len(model.graph.output_names) != len(NetworkOutput._fields):
            raise unusable(model.name)
        self._graph = model.graph
        self._card = model.card_as(AnnotationCard)

    def predict(self, batch: Sequence[Protein]) -> list[Result]:
        sequences = [protein.sequence for protein in batch if not protein.skipped]
        outputs = iter(run_network(self._graph, sequences))
        results = []
        for protein in batch:
            row = blank_row(protein)
            if not protein.skipped:
                row = self._answer(row, next(outputs))
            results.append(Result(protein, row))
        return results

    def _answer(self, row: Prediction, output: NetworkOutput) -> Prediction:
        # The calls follow the probabilities as the table shows them.
        dbp, tf = (round(value, PROBABILITY_DIGITS) for value in output.calls.tolist())
        is_tf = tf >= self._card.thresholds["tf"]
        binds_dna = is_tf or dbp >= self._card.thresholds["dbp"]
        row = row._replace(
            dbp_probability=dbp,
            dbp_call="yes" if binds_dna else "no",
            tf_probability=tf,
            tf_call="yes" if is_tf else "no",
        )
        return self._describe_tf(row, output) if is_tf else row

    def _describe_tf(self, row: Prediction, output: NetworkOutput) -> Prediction:
        card = self._card
        family = find_family(
            card.families, output.families, output.domains, card.thresholds["family"]
        )
        region = strongest_region(family.evidence, row.length)
        row = row._replace(family=family.name, region_start=region.start, region_end=region.end)

        methylation = infer_methylation(card, family.name, output)
        if methylation is None:
            return row._replace(methyl_call="unknown")
        return row._replace(
            methyl_probability=round(methylation.probability, PROBABILITY_DIGITS),
            methyl_call=methylation.call,
            methyl_nearest_tf=methylation.nearest.gene,
            methyl_nearest_class=methylation.nearest.preference,
        )
