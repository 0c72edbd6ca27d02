"""The recipe's stages, each saved so that a stopped run goes on where it was.

Both models share a long steady stage on the data that the held-out rule allows. Each then cools
down and is polished on its own data, with the same settings.
"""

import gc
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import keras

from training.default import families, fitting
from training.default.labels import Example
from training.default.network import Network
from training.default.sampling import Sampler, domain_classes
from training.default.settings import Settings
from training.default.splits import Splits
from training.default.windows import cut_windows

STEPS_A_CHECKPOINT = 4000


class Stages:
    def __init__(
        self, splits: Splits, design: type[Network], settings: Settings, folder: Path
    ) -> None:
        self.splits, self.design, self.settings, self.folder = splits, design, settings, folder
        folder.mkdir(parents=True, exist_ok=True)

    def network(self, weights: Path | None, policy: str = "float32") -> Network:
        keras.config.set_dtype_policy(policy)
        keras.utils.set_random_seed(0)
        profiles = self.splits.profiles
        windows = cut_windows(profiles, self.settings.windows, self.settings.window_width)
        network = self.design(
            self.settings, windows, len(domain_classes(profiles)), len(families.FAMILIES)
        )
        fitting.call_logits(network, ["A"])
        network.built = True
        if weights:
            network.load_weights(weights)
        return network

    def steady(self) -> Path | None:
        weights = None
        for done in range(0, self.settings.steady_steps, STEPS_A_CHECKPOINT):
            steps = min(STEPS_A_CHECKPOINT, self.settings.steady_steps - done)
            name = f"steady_{done + steps}"
            weights = self._run(name, weights, self.splits.training, steps, lambda _: 1, seed=done)
        return weights

    def finished(self, held_out: bool) -> Path:
        """Return the weights of the held-out model, or of the one fitted on everything."""
        settings = self.settings
        name = f"{'held_out' if held_out else 'everything'}_{settings.steady_steps}"
        examples = self.splits.training if held_out else self.splits.everything
        cooled = self._run(
            name,
            self.steady(),
            examples,
            settings.cooling_steps,
            lambda done: 1 - done**0.7,
            seed=1,
        )
        # crops train quickly, but teach the network that a long protein is a DNA binder
        return self._run(
            f"{name}_polished",
            cooled,
            examples,
            settings.polishing_steps,
            lambda done: 0.2 * (1 - done),
            seed=2,
            whole=True,
        )

    def _run(
        self,
        name: str,
        start: Path | None,
        examples: Sequence[Example],
        steps: int,
        rate_at: Callable[[float], float],
        seed: int,
        whole: bool = False,
    ) -> Path:
        path = self.folder / f"{name}.weights.h5"
        if not path.exists():
            logging.info("training %s", name)
            terms = self.splits.common_terms(self.settings.go_terms)
            sampler = Sampler(examples, self.splits.profiles, terms, self.settings, seed, whole)
            network = self.network(start, self.settings.precision)
            gc.freeze()
            fitting.fit(network, sampler, self.settings, steps, rate_at)
            network.save_weights(path.with_name("part.weights.h5"))
            path.with_name("part.weights.h5").rename(path)
        return path
