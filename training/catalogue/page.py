"""Write the tables of docs/families.md from a catalogue."""

from collections.abc import Iterable, Sequence

from tfpm_core.annotation.catalogue import Catalogue
from tfpm_core.annotation.rules import Need, Rule
from training.command import ROOT

PAGE = ROOT / "docs/families.md"
MARK = "<!-- python -m training.build_catalogue writes everything below this line. -->\n"


def write_page(catalogue: Catalogue) -> None:
    introduction, _ = PAGE.read_text().split(MARK)
    PAGE.write_text(introduction + MARK + tables_of(catalogue))


def tables_of(catalogue: Catalogue) -> str:
    rules = [_rule_cells(rule) for rule in catalogue.rules if catalogue.can_meet(rule)]
    domains = [
        [f"`{one.name}`", one.description, one.role, one.pfam, str(one.members), f"{one.cutoff:g}"]
        for one in catalogue.profiles
    ]
    return _table(
        "The rules", ["Family", "Subfamily", "Domains", "A TF?", "Found in"], rules
    ) + _table("The domains", ["Name", "What it is", "Role", "Pfam", "Members", "Cut-off"], domains)


def _rule_cells(rule: Rule) -> list[str]:
    family = f"*{rule.family}*" if rule.call == "no" else rule.family
    needs = " + ".join(map(_need_text, rule.needs))
    return [family, rule.subfamily, needs, rule.call, ", ".join(rule.found_in)]


def _need_text(need: Need) -> str:
    names = " or ".join(f"`{name}`" for name in need.any_of)
    return names if need.count == 1 else f"{need.count} of {names}"


def _table(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |\n" for row in (columns, ["---"] * len(columns), *rows)]
    return f"\n## {title}\n\n{''.join(lines)}"
