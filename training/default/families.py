"""What each profile says of a training protein. It all follows from the catalogue's two tables."""

from tfpm_core.annotation.rules import UNKNOWN_FAMILY, Rules, Verdict
from training.catalogue.tables import read_definitions, read_rules

_TABLE = read_rules()
_DEFINITIONS = read_definitions()

RULES = Rules(_TABLE)
FAMILIES = sorted({UNKNOWN_FAMILY, *(rule.family for rule in _TABLE if rule.call != "no")})
IN_CATALOGUE = frozenset(definition.domain for definition in _DEFINITIONS)
GUIDES = frozenset(guide for definition in _DEFINITIONS for guide in definition.guides)
MARKERS = frozenset(one.domain for one in _DEFINITIONS if one.role == "marker")


def _families_of_lone_domains(call: Verdict) -> dict[str, str]:
    """Return the family of each DNA-binding domain that, alone in a protein, gets this call."""
    found = {}
    for definition in _DEFINITIONS:
        rule = RULES.apply([definition.domain])
        if definition.role == "dna" and (rule.call if rule else "maybe") == call:
            found[definition.domain] = rule.family if rule else UNKNOWN_FAMILY
    return found


# A hit alone makes a TF.
DECISIVE = _families_of_lone_domains("yes")
# Found in TFs and in other proteins alike: the rest of the evidence decides.
SUGGESTIVE = _families_of_lone_domains("maybe")
FAMILY_OF_PROFILE = DECISIVE | SUGGESTIVE

# Profiles that do not show that a protein binds DNA: of the catalogue, and then of Pfam.
NOT_DNA_BINDING = frozenset(
    [definition.domain for definition in _DEFINITIONS if definition.role == "companion"]
    + "C2H2 C2H2_plant C2HC CCCH NF-X1 CSD Myb WRC B-box LSD1 HRT HTH_BirA wHTH".split()
    + "mTERF Alfin MBF1 RodZ ScpB UPF0122 SET JmjC SNF2 SWIRM ELM2 HTH_UPF0251 S19e".split()
    + "zf-C2H2_8 zf-C2H2_11 zf-C2H2_12 Neocarzinostat PemK_toxin AraR_C NusA_N ABC_tran_CTD".split()
    + "HHH ResIII DEAD_2 HTH_9 HTH_51 HTH_57 HTH_40 DUF4413 FtsK_SpoIIIE N6_Mtase".split()
    + "Eco57I H2TH".split()
)
