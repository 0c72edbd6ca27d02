"""The words that options and tables are made of. It imports nothing, so the command may use it."""

from typing import Literal, get_args

Status = Literal["ok", "warning", "skipped"]
Call = Literal["yes", "no"]
Preference = Literal["methylated", "unmethylated", "indifferent"]
Engine = Literal["psiblast", "hhblits"]
Classifier = Literal["svm", "forest", "xgboost", "cnn"]
Ranker = Literal["xgboost", "xgboost-splits", "forest"]

TASKS = ("tf", "dbp", "methyl")
PREFERENCES: tuple[Preference, ...] = get_args(Preference)

# Etchebest's groups of amino acids, in the first paper's order
ALPHABETS = {
    5: "G IVFYW ALMEQRK P NDHSTC",
    8: "G IV FYW ALM EQRK P ND HSTC",
    9: "G IV FYW ALM EQRK P ND HS TC",
    11: "G IV FYW A LM EQRK P ND HS T C",
    13: "G IV FYW A L M E QRK P ND HS T C",
    20: "G I V F Y W A L M E Q R K P N D H S T C",
}
