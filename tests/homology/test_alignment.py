import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from conftest import PROTEINS
from hypothesis import given
from hypothesis import strategies as st

from tfpm_core import TfpmError
from tfpm_core.external.threads import Work
from tfpm_core.homology import comparison
from tfpm_core.homology.alignment import Targets, lengths_of, self_scores, significance
from tfpm_core.homology.evidence import homology_evidence, nearest_label
from tfpm_core.records.residues import AMINO_ACIDS

BIOPYTHON = PairwiseAligner(
    mode="local",
    substitution_matrix=substitution_matrices.load("BLOSUM62"),
    open_gap_score=-12,
    extend_gap_score=-1,
)


@given(st.lists(st.text(AMINO_ACIDS, min_size=1, max_size=80), min_size=1, max_size=5))
def test_scores_are_smith_watermans(sequences):
    sequences = [*sequences, sequences[0] * 9]
    pairs = comparison.align_all_pairs(sequences, Work(threads=2))
    expected = [[BIOPYTHON.score(one, other) for other in sequences] for one in sequences]
    assert pairs.scores[np.ix_(pairs.places, pairs.places)].tolist() == expected
    assert self_scores(sequences).tolist() == np.diag(expected).tolist()


def test_rare_residues_and_giants():
    giant = PROTEINS["LacZ"] * 13
    assert Targets(["MKUOJBZW", giant]).scores(giant)[1] == 65535
    assert Targets(["WWUWW"]).scores("WWOWW").tolist() == [43]


def test_significance_is_blasts():
    """blastp gives a raw score of 100 as 43.1 bits."""
    bits = significance(
        np.array([[100]], np.uint16), lengths_of(["A" * 64]), lengths_of(["A" * 128])
    )
    assert bits.item() == pytest.approx(43.1 - 6 - 7, abs=0.05)


def test_too_many_proteins_are_refused(monkeypatch):
    monkeypatch.setattr(comparison, "MOST_PROTEINS", 2)
    assert len(comparison.align_all_pairs(["MK", "MK", "MW"], Work()).sequences) == 2
    with pytest.raises(TfpmError, match="up to 2 distinct proteins, and there are 3"):
        comparison.align_all_pairs(["MK", "MA", "MW"], Work())


def test_evidence_follows_the_better_class():
    labels = np.array([True, True, False, False])
    bits = np.array([[50, 0, 9, 0], [0, 9, 0, 50], [1, 0, 0, 1]], np.float32)
    assert nearest_label(bits, labels).tolist() == [48, -48, 0]
    positive, negative, neither = homology_evidence(bits, labels)
    assert (positive > 1).all()
    assert (negative.tolist(), neither.tolist()) == ((-positive).tolist(), [0, 0])
