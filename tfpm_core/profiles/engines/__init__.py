"""The programs that make a profile, with a module for each."""

from tfpm_core.profiles.engines.hhblits import HhblitsSearch
from tfpm_core.profiles.engines.psiblast import PsiblastSearch
from tfpm_core.profiles.engines.search import Search
from tfpm_core.records.choices import Engine

SEARCH_OF_ENGINE: dict[Engine, type[Search]] = {
    "psiblast": PsiblastSearch,
    "hhblits": HhblitsSearch,
}
