"""The default model's predictor, which fills every column from the sequence alone."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack

from tfpm_core.annotation.calls import corrected_probability, is_in_doubt
from tfpm_core.annotation.card import AnnotationCard
from tfpm_core.annotation.catalogue import catalogue_of
from tfpm_core.annotation.confirming import Confirmer, Finding
from tfpm_core.annotation.methylation import infer_methylation
from tfpm_core.annotation.network import NetworkOutput, run_network
from tfpm_core.annotation.regions import Region, aligned_region, proposals_of, strongest_region
from tfpm_core.annotation.rules import UNKNOWN_FAMILY
from tfpm_core.errors import TfpmError
from tfpm_core.models.model import Model
from tfpm_core.models.predictor import ExtraInputs, Predictor
from tfpm_core.models.runtime import unusable
from tfpm_core.records.domains import ListedDomain, format_domains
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
        self._confirmer = Confirmer(catalogue_of(model))

    def predict(self, batch: Sequence[Protein]) -> list[Result]:
        sequences = [protein.sequence for protein in batch if not protein.skipped]
        outputs = run_network(self._graph, sequences)
        evidence = zip(outputs, self._confirmer.sweep(sequences), strict=True)
        results = []
        for protein in batch:
            row = blank_row(protein)
            if not protein.skipped:
                row = self._answer(row, protein.sequence, *next(evidence))
            results.append(Result(protein, row))
        return results

    def _answer(
        self, row: Prediction, sequence: str, output: NetworkOutput, swept: Collection[str]
    ) -> Prediction:
        # The calls follow the probabilities as the table shows them.
        dbp, tf = (round(value, PROBABILITY_DIGITS) for value in output.calls.tolist())
        threshold = self._card.thresholds["tf"]
        network_calls_tf = tf >= threshold
        if network_calls_tf:
            proposals = proposals_of(self._card.network_families, output.domains)
            finding = self._confirmer.examine(sequence, proposals, swept)
        elif swept or is_in_doubt(tf, len(sequence)):
            finding = self._confirmer.second_opinion(sequence, swept)
        else:
            return self._with_calls(row, dbp, tf)

        tf = corrected_probability(tf, threshold, finding, self._confirmer.profiles)
        row = self._with_calls(row, dbp, round(tf, PROBABILITY_DIGITS))

        # Where the domains overrule the network's call, they are listed as the reason.
        if row.tf_call == "yes" or network_calls_tf:
            listed = [
                ListedDomain(one.name, one.start, one.end, one.evalue) for one in finding.domains
            ]
            row = row._replace(domains=format_domains(listed))
        return self._describe_tf(row, output, finding) if row.tf_call == "yes" else row

    def _with_calls(self, row: Prediction, dbp: float, tf: float) -> Prediction:
        dbp = max(dbp, tf)
        is_tf = tf >= self._card.thresholds["tf"]
        binds_dna = is_tf or dbp >= self._card.thresholds["dbp"]
        return row._replace(
            dbp_probability=dbp,
            dbp_call="yes" if binds_dna else "no",
            tf_probability=tf,
            tf_call="yes" if is_tf else "no",
        )

    def _describe_tf(self, row: Prediction, output: NetworkOutput, finding: Finding) -> Prediction:
        rule = finding.rule
        family = rule.family if rule else UNKNOWN_FAMILY
        region = self._region(finding, output, row.length)
        row = row._replace(
            family=family,
            subfamily=(rule.subfamily or None) if rule else None,
            region_start=region.start,
            region_end=region.end,
        )

        methylation = infer_methylation(self._card, family, output)
        if methylation is None:
            return row._replace(methyl_call="unknown")
        return row._replace(
            methyl_probability=round(methylation.probability, PROBABILITY_DIGITS),
            methyl_call=methylation.call,
            methyl_nearest_tf=methylation.nearest.gene,
            methyl_nearest_class=methylation.nearest.preference,
        )

    def _region(self, finding: Finding, output: NetworkOutput, length: int) -> Region:
        profiles = self._confirmer.profiles
        binding = [domain for domain in finding.domains if profiles[domain.name].role == "dna"]
        if binding:
            return aligned_region(binding, finding.rule.defining if finding.rule else ())
        return strongest_region(output.domains.sum(axis=1), length)
