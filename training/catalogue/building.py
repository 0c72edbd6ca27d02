"""Build a catalogue from Swiss-Prot and the two tables."""

import logging
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tfpm_core.annotation.catalogue import Catalogue, Profile
from tfpm_core.annotation.hmms import pack
from training.catalogue.cutoffs import choose_cutoff, find_rivals
from training.catalogue.guides import Guides, pfam_accessions
from training.catalogue.members import Family, Picker
from training.catalogue.pool import held_out_pool, load_pool
from training.catalogue.searching import Targets
from training.catalogue.tables import read_definitions, read_rules

# The number of proteins on which the cut-offs are measured.
UNRELATED_PROTEINS = 20_000

log = logging.getLogger(__name__)


def build_catalogue(data: Path, work: Path, held_out: bool, threads: int) -> Catalogue:
    """Return the catalogue. With `held_out`, no homolog of a test protein takes part."""
    work = work / "catalogue"
    pool = load_pool(data, work)
    usable = held_out_pool(pool, data, work) if held_out else pool
    # Both catalogues search the same proteins, and so share most searches. Hits in proteins that
    # are not allowed are dropped before anything is learned from them.
    allowed = {protein.name for protein in usable.candidates}
    everything = Targets(pool.candidates, allowed, work)
    near_dna = Targets([one for one in pool.candidates if one.near_dna], allowed, work)
    others = [one for one in pool.candidates if not one.near_dna]
    unrelated = Targets(random.Random(0).sample(others, UNRELATED_PROTEINS), allowed, work)
    accessions = pfam_accessions(data)

    with ThreadPoolExecutor(threads) as workers:
        log.info("picking the domains' members")
        families = _families(Guides(data, pool.sequences), everything, workers)

        log.info("choosing the cut-offs and rivals of %d profiles", len(families))
        competing = [one.hmm for one in families if one.definition.role != "companion"]
        hits = workers.map(near_dna.search, competing)
        rivals = find_rivals({hmm.name: found for hmm, found in zip(competing, hits, strict=True)})
        cutoffs = list(workers.map(lambda family: choose_cutoff(family, unrelated), families))

    profiles = [
        Profile(
            name=definition.domain,
            role=definition.role,
            description=definition.description,
            pfam=accessions[definition.pfam] if definition.pfam else "",
            members=len(members),
            columns=pack(hmm),
            cutoff=cutoff,
            rivals=rivals.get(definition.domain, {}),
            sweep=definition.sweep,
        )
        for (definition, hmm, members), cutoff in zip(families, cutoffs, strict=True)
    ]
    return Catalogue(profiles, read_rules())


def _families(library: Guides, targets: Targets, workers: ThreadPoolExecutor) -> list[Family]:
    definitions = read_definitions()
    guides = [[library.get(name) for name in definition.guides] for definition in definitions]
    picker = Picker(targets)
    # Every claim must stand before any profile is built.
    list(workers.map(picker.claim, definitions, guides))
    return [family for family in workers.map(picker.build, definitions, guides) if family]
