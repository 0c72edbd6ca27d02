"""The recipe's settings, all chosen on the validation set."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Settings:
    windows: int = 416
    window_width: int = 24  # even, since the exported tables take columns in pairs
    motifs: int = 192
    width: int = 160
    depth: int = 4
    pooled: int = 512
    hidden: int = 384
    dropout: float = 0.1
    learning_rate: float = 0.003
    weight_decay: float = 0.05
    steady_steps: int = 16_000
    cooling_steps: int = 7000
    polishing_steps: int = 2500
    shares: dict[str, float] = field(
        default_factory=lambda: {"tf": 0.16, "binder": 0.17, "hard": 0.07, "other": 0.6}
    )
    substitution: float = 0.4  # highest share of residues swapped
    indels: float = 0.04  # for each substitution
    spliced: float = 0.2  # share of plain negatives that host a drawn domain
    shuffled: float = 0.02
    excised: float = 0.06  # share of TFs shown without their domains, as negatives
    class_weight: float = 3.0
    go_terms: int = 600
    go_weight: float = 8.0
    precision: str = "float32"  # "mixed_bfloat16" is quicker, but only on processors that have it


MAIN = Settings()
SCREEN = Settings(
    windows=160,
    window_width=20,
    motifs=48,
    width=48,
    depth=2,
    pooled=96,
    hidden=192,
    dropout=0.0,
    learning_rate=0.004,
    cooling_steps=3000,
    polishing_steps=5000,
)
