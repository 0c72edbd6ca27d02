"""One rule for what counts as a TF and as a DNA binder; docs/default-model.md states it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tfpm_core.annotation.rules import UNKNOWN_FAMILY, Verdict
from training.default import families
from training.default.corpus import DNA_BINDING, TF_ACTIVITY, Entry
from training.default.domains import Domain

REGULATES_TRANSCRIPTION = "GO:0006355"
NUCLEIC_ACID_BINDING = "GO:0003676"
RNA_BINDING = "GO:0003723"
CATALYTIC = "GO:0003824"
DNA_METABOLISM = "GO:0006259"
# cofactor, chromatin modification, nucleosome, RNA polymerase, initiation, termination
OTHER_MACHINERY = {
    *("GO:0000988", "GO:0016568", "GO:0000786", "GO:0003899", "GO:0006352", "GO:0006353"),
    DNA_METABOLISM,
    RNA_BINDING,
}
BINDER_LISTS = {"uniswiss_binder", "pdb14189_binder", "held_out_uniswiss_1"}
FINGERS_OF_A_TF = 3
WEAK_HIT_BITS = 14


class Span(NamedTuple):
    profile: str
    start: int
    end: int


@dataclass
class Example:
    """A labelled protein. None means that the evidence does not settle the question."""

    entry: Entry
    tf: bool | None
    dbp: bool | None
    family: str | None
    spans: list[Span]
    weight: float = 1

    @property
    def tf_spans(self) -> list[Span]:
        return [span for span in self.spans if span.profile in families.FAMILY_OF_PROFILE]


def best_spans(domains: Iterable[Domain]) -> list[Span]:
    """Keep the best of overlapping hits, preferring those of the catalogue."""
    kept: list[Span] = []
    ranked = sorted(domains, key=lambda hit: (hit[5], hit[1] in families.IN_CATALOGUE, hit[4]))
    for _, profile, start, end, _, _ in reversed(ranked):
        overlaps = (min(end, other.end) - max(start, other.start) for other in kept)
        if max(overlaps, default=0) < 0.4 * (end - start):
            kept.append(Span(profile, start, end))
    return sorted(kept, key=lambda span: span.start)


def call_of(spans: Iterable[Span]) -> Verdict:
    rule = families.RULES.apply(span.profile for span in spans)
    return rule.call if rule else "maybe"


def curated_tf(entry: Entry, domains: Iterable[Domain]) -> bool | None:
    """Return the verdict of the curated catalogues, where they have one."""
    lists = set(entry.lists)
    if lists & {"lambert_tf", "held_out_yeast_1", "held_out_liu_1"}:
        return True
    if lists & {"lambert_rejected", "held_out_yeast_0"}:
        return False
    if "cisbp" in lists:
        return True if entry.family != "Unknown" else None
    if "liu_tf" in lists and "liu_other" not in lists:
        return True
    # the catalogues pass over pseudogenes and some copies of TFs, so silence does not beat a domain
    if any(passes and profile in families.DECISIVE for _, profile, *_, passes in domains):
        return None
    return False if lists & {"human", "liu_other", "held_out_liu_0"} else None


def inferred_tf(entry: Entry, spans: list[Span], weak: list[Span]) -> bool | None:
    """Judge a protein that no catalogue covers by its domains and GO terms."""
    terms, profiles = set(entry.terms), Counter(span.profile for span in spans)
    regulates = REGULATES_TRANSCRIPTION in terms or TF_ACTIVITY in terms
    other_job = bool(terms & OTHER_MACHINERY) or CATALYTIC in terms
    if call_of(spans) == "yes":
        return None if other_job and not regulates else True
    if regulates and any(span.profile in families.DECISIVE for span in weak):
        return True if DNA_BINDING in terms or TF_ACTIVITY in terms else None
    if profiles.keys() & families.SUGGESTIVE:
        fingers = profiles["C2H2"] + profiles["C2H2_plant"]
        if TF_ACTIVITY in terms:
            return True
        if other_job:
            return None if regulates and DNA_BINDING in terms else False
        return True if fingers >= FINGERS_OF_A_TF or (regulates and DNA_BINDING in terms) else None
    if TF_ACTIVITY in terms:
        return None if other_job or DNA_BINDING not in terms else True
    listed_binder = bool(spans or BINDER_LISTS.intersection(entry.lists))
    undecided = regulates and DNA_BINDING in terms and not other_job
    return None if undecided or "cisbp" in entry.lists or (listed_binder and not terms) else False


def binds_dna(entry: Entry, spans: list[Span]) -> bool | None:
    """Judge whether a protein that is not known to be a TF binds DNA."""
    terms, lists = set(entry.terms), set(entry.lists)
    if DNA_BINDING in terms or lists & BINDER_LISTS:
        return True
    if any(span.profile not in families.NOT_DNA_BINDING for span in spans):
        return None
    if lists & {"uniswiss_other", "pdb14189_other", "held_out_uniswiss_0"}:
        return False
    # a missing term is no proof where the other terms point at DNA
    vague = NUCLEIC_ACID_BINDING in terms and RNA_BINDING not in terms
    return None if vague or terms & {DNA_METABOLISM, TF_ACTIVITY} else False


def family_of(entry: Entry, spans: list[Span], weak: list[Span]) -> str:
    """Name a TF's family by the rules that predictions use, or else as a catalogue lists it."""
    for evidence in (spans, weak):
        rule = families.RULES.apply(span.profile for span in evidence)
        if rule and rule.call != "no":
            return rule.family
    return entry.family if entry.family in families.FAMILIES else UNKNOWN_FAMILY


def label(entries: Sequence[Entry], domains: Iterable[Domain], use: Iterable[int]) -> list[Example]:
    """Label the entries whose indices are in `use`; no other entry lends them a label."""
    indices = list(use)
    hits = defaultdict(list)
    for domain in domains:
        hits[domain[0]].append(domain)
    verdicts = defaultdict(set)
    for index in indices:
        verdicts[entries[index].cluster].add(curated_tf(entries[index], hits[index]))

    examples = []
    for index in indices:
        entry = entries[index]
        spans = best_spans(hit for hit in hits[index] if hit[5])
        weak = best_spans(
            hit
            for hit in hits[index]
            if hit[5] or (hit[1] in families.FAMILY_OF_PROFILE and hit[4] >= WEAK_HIT_BITS)
        )
        # close homologs share a catalogue's verdict, unless it is split among them
        shared = verdicts[entry.cluster] - {None}
        # the catalogues list some proteins that our definition excludes, such as TBP
        tf = False if call_of(spans) == "no" else curated_tf(entry, hits[index])
        if tf is None:
            tf = next(iter(shared)) if len(shared) == 1 else inferred_tf(entry, spans, weak)
        if tf and not weak and "cisbp" in entry.lists and "lambert_tf" not in entry.lists:
            # CIS-BP lists genes, and some of their isoforms lack the domain
            tf = None if entry.family in families.FAMILY_OF_PROFILE.values() else tf
        if tf:
            examples.append(Example(entry, True, True, family_of(entry, spans, weak), weak))
        else:
            dbp = binds_dna(entry, spans)
            examples.append(
                Example(entry, tf, None if tf is None and not dbp else dbp, None, spans)
            )
    return examples
