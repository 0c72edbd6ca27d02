"""The values that options may take. The command imports this module, so it must stay light."""

from typing import Literal

Engine = Literal["psiblast", "hhblits"]
ProfileKind = Literal["pssm", "hmm"]
Unlisted = Literal["negative", "left-out"]
Classifier = Literal["homology", "svm", "forest", "xgboost", "cnn"]
Ranker = Literal["xgboost", "xgboost-splits", "forest"]

# Etchebest's groups of amino acids, by their number, in the order of Nguyen 2022.
ALPHABETS = {
    5: "G IVFYW ALMEQRK P NDHSTC",
    8: "G IV FYW ALM EQRK P ND HSTC",
    9: "G IV FYW ALM EQRK P ND HS TC",
    11: "G IV FYW A LM EQRK P ND HS T C",
    13: "G IV FYW A L M E QRK P ND HS T C",
    20: "G I V F Y W A L M E Q R K P N D H S T C",
}

# The limits of a window that the CNN reads. Its four poolings need the shortest.
SHORTEST_WINDOW = 16
LONGEST_WINDOW = 10_000
