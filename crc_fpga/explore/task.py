"""What all the compiles of a sweep share: the data, how it is divided, and the other settings."""

import hashlib
import inspect
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.metadata import version
from numbers import Real
from typing import Any

import numpy as np

from crc_model.circuit import Options
from crc_model.examples import Examples, examples
from crc_model.support.errors import CrcError

from ..design import Design
from ..flow.compiler import compile, compile_split
from ..flow.recipe import Recipe, check_answers, crc_settings
from ..flow.split import Split, hold_out
from ..output.grouping import Grouping
from .results import Point
from .trials import Trial

VALIDATION = 0.15  # of what is not held out
DEFAULTS = {
    name: each.default
    for name, each in inspect.signature(compile).parameters.items()
    if each.kind == each.KEYWORD_ONLY
}
OF_THE_DATA = (
    "input_names",
    "target_names",
    "warmup",
    "classify",
    "groups",
    "lookahead",
    "stride",
    "iq",
)
OF_THE_SEARCH = ("feedback", "generate", "error", "accuracy", "false_alarms")
OF_THE_CIRCUIT = ("family", "lanes", "max_latency", "dsps")
SWEPT = {"method": "methods", "seed": "seeds"}


@dataclass(frozen=True)
class Task:
    """`settings` are further arguments of `compile`."""

    x: Any
    y: Any
    test: tuple[Any, Any] | None
    settings: dict[str, Any]
    grouping: Grouping = field(default_factory=Grouping)
    version: str = field(default_factory=partial(version, "crc-fpga"))

    def setting(self, name: str) -> Any:
        return self.settings.get(name, DEFAULTS[name])

    def divide(self) -> tuple[Split, Examples]:
        """What trains and what reports, and what chooses the front: the same for every seed."""
        data = examples(self.x, self.y, **{name: self.setting(name) for name in OF_THE_DATA})
        data.check_trainable()
        data.check_groups(4 if self.test is None else 3)  # one more chooses the front
        split = hold_out(data, self.test, self.setting("warmup"), seed=0)
        train, validation = split.train.split(VALIDATION, seed=0)
        return replace(split, train=train), validation

    def check(self, trials: list[Trial]) -> None:
        """Refuse at once what would fail a trial, whatever it learnt."""
        for name in SWEPT.keys() & self.settings.keys():
            raise CrcError(f"A sweep takes `{SWEPT[name]}` in place of `{name}`.")
        if self.setting("anomaly"):
            raise CrcError(
                "Normal data alone cannot rank anomaly detectors. Compile one, or sweep a forecast."
            )
        check_answers(self.y, anomaly=False)
        if all(trial.method == "search" for trial in trials):
            crc_settings("search", self._of_crc)
        elif self.setting("generate"):
            raise CrcError("Generators belong to the method 'search'. Sweep that alone.")
        for trial in trials:
            self.recipe(trial)

    def recipe(self, trial: Trial) -> Recipe:
        given = DEFAULTS | self.settings_of(trial.method)
        crc = self._of_crc if trial.method == "crc" else {}
        return Recipe(
            luts=trial.luts,
            options=Options(mhz=trial.mhz, **{name: given[name] for name in OF_THE_CIRCUIT}),
            crc=crc_settings(trial.method, crc | ({"bits": trial.bits} if trial.bits else {})),
            seed=trial.seed,
            **{name: given[name] for name in (*OF_THE_SEARCH, "effort", "name", "scores")},
        )

    def settings_of(self, method: str) -> dict[str, Any]:
        foreign = OF_THE_SEARCH if method == "crc" else self._of_crc
        return {name: value for name, value in self.settings.items() if name not in foreign}

    @property
    def _of_crc(self) -> dict[str, Any]:
        return {name: value for name, value in self.settings.items() if name not in DEFAULTS}

    def described(self, method: str) -> dict[str, str]:
        """All but data and trial that shapes a design, in one spelling."""
        return {"crc-fpga": self.version} | {
            name: f"{float(value):.15g}" if isinstance(value, Real) else str(value)
            for name, value in sorted(self.settings_of(method).items())
            if name not in OF_THE_DATA and value != DEFAULTS.get(name)
        }

    def run(self, trial: Trial) -> tuple[Design, Point]:
        if (here := version("crc-fpga")) != self.version:
            raise CrcError(f"The worker has crc-fpga {here}. Install {self.version} on it.")
        split, validation = self.divide()
        recipe = self.recipe(trial)
        recipe.check(split.data)
        design = replace(compile_split(split, recipe), grouping=self.grouping)
        report = design.report
        assert report and report.size
        return design, Point(
            trial=trial,
            luts=report.size.luts,
            flip_flops=report.size.flip_flops,
            megasamples=design.circuit.megahertz * design.options.lanes,
            latency=design.latency,
            validation=design.model.score(validation),
            held_out=report.scores,
            no_better_than=tuple(report.unbeaten),
        )


def checksum(split: Split) -> str:
    """Of the examples, in whatever form they were given."""
    found = hashlib.sha256()
    for data in split.data, split.held_out:
        shape = data.input_names, data.target_names, data.classes, len(data), len(data.inputs)
        found.update(repr(shape).encode())
        for array in data.lengths, data.rows, data.truth, *data.inputs:
            found.update(np.asarray(array, "<f8").tobytes())
        if data.groups is not None:
            found.update(data.groups.astype("<i8").tobytes())
    found.update(",".join(split.data.iq).encode())
    return found.hexdigest()
