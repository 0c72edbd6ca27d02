"""Keep a model that learned from TFs alone from answering for other proteins."""

from collections.abc import Sequence
from contextlib import ExitStack

from tfpm_core.annotation.predictor import Annotator
from tfpm_core.models.model import load_model
from tfpm_core.models.predictor import ExtraInputs, Predictor
from tfpm_core.records.prediction import Result, blank_row
from tfpm_core.records.protein import Protein
from tfpm_core.records.tasks import TF

NO_TF = "no call: this model is for TFs, and the default model does not call this protein one"


class TfFinder:
    """Says which proteins the default model calls TFs."""

    def __init__(self) -> None:
        self._annotator = Annotator(load_model("default"), ExtraInputs(), ExitStack())

    def are_tfs(self, proteins: Sequence[Protein]) -> list[bool]:
        return [TF.is_positive_in(result.row) for result in self._annotator.predict(proteins)]


class OnlyForTfs(Predictor):
    """Wraps a predictor, and withholds its answers for proteins that are no TFs."""

    def __init__(self, predictor: Predictor) -> None:
        self.layout = predictor.layout
        self._predictor = predictor
        self._finder = TfFinder()

    def predict(self, batch: Sequence[Protein]) -> list[Result]:
        results = self._predictor.predict(batch)
        for index, is_tf in enumerate(self._finder.are_tfs(batch)):
            if not is_tf and not results[index].protein.skipped:
                protein = batch[index].warn(NO_TF)
                results[index] = Result(protein, blank_row(protein))
        return results
