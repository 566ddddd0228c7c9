"""How to build a network. No option changes a result."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, get_args

from ..support.errors import CrcError

Form = Literal["cheapest", "table", "comparators"]
Products = Literal["adders", "tables", "cheapest"]
Family = Literal["ecp5", "ice40"]

FAMILIES = {"ecp5": 1.0, "ice40": 4.0}  # how much longer everything takes than in the delay model
REGISTER_NS = 0.9  # what the registers take of each cycle
MAX_MHZ = 2000
MAX_LANES = 64
MAX_DSPS = 20_000
MAX_PERIOD = 1_000_000


@dataclass(frozen=True)
class Options:
    """How a network becomes a circuit.

    Parameters
    ----------
    period
        The nanoseconds of a pipeline stage on an ECP5, if there is no `mhz`.
    thresholds
        The form of `Thresholds` staircases: "table", "comparators" or "cheapest".
    products
        The form of products with constant weights: "adders", "tables" or "cheapest".
    mhz, family
        The clock to pipeline for, in megahertz, on a device of "ecp5" or "ice40".
    lanes
        The samples in a word.
    max_latency
        The most clock cycles from a sample to its result.
    dsps
        How many exact products of two signals may be ``*``, for a DSP block each.
    """

    period: float = 7.0
    thresholds: Form = "cheapest"
    products: Products = "adders"
    mhz: float | None = None
    family: Family = "ecp5"
    lanes: int = 1
    max_latency: int | None = None
    dsps: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.family, str) or self.family not in FAMILIES:
            raise CrcError(f"{self.family!r} is no device family. Choose {' or '.join(FAMILIES)}.")
        for name, kind in ("thresholds", Form), ("products", Products):
            if not isinstance(value := getattr(self, name), str) or value not in get_args(kind):
                raise CrcError(f"`{name}` is one of {', '.join(get_args(kind))}, not {value!r}.")
        self._number("period", float, MAX_PERIOD, f"A period is 1 to {MAX_PERIOD:,} nanoseconds")
        self._number("lanes", int, MAX_LANES, f"A word holds 1 to {MAX_LANES} lanes")
        if self.mhz is not None:
            self._number("mhz", float, MAX_MHZ, f"The clock must be from 1 to {MAX_MHZ:,} MHz")
        if self.max_latency is not None:
            self._number("max_latency", int, float("inf"), "A latency is 1 or more whole cycles")
        self._number("dsps", int, MAX_DSPS, f"Allow 0 to {MAX_DSPS:,} DSP blocks", least=0)

    def _number(self, name: str, kind: type, most: float, rule: str, least: int = 1) -> None:
        """Check a field. NumPy's numbers become Python's, which design.json can hold."""
        value = getattr(self, name)
        is_number = isinstance(value, Integral if kind is int else Real) and type(value) is not bool
        if not (is_number and least <= value <= most):
            raise CrcError(f"{rule}, not {value!r}.")
        object.__setattr__(self, name, kind(value))

    def check_lanes(self, *, restarts: bool, generator: bool, stride: int = 1) -> None:
        """`in_last` and `in_free` stand for a whole word, so it can hold only one sample."""
        if self.lanes % stride and stride % self.lanes:
            raise CrcError(
                f"A stride of {stride} would move through {self.lanes} lanes. Choose them so that "
                "one divides the other."
            )
        if self.lanes > 1 and (restarts or generator):
            kind = "classifier of sequences" if restarts else "generator"
            others = ", as does any core with a result for each sequence" * restarts
            raise CrcError(
                f"A {kind} takes one sample a clock{others}. "
                "Use one lane, or a core for each stream."
            )

    @property
    def logic_ns(self) -> float:
        """What a stage may hold, in the delay model's nanoseconds."""
        period = 1000 / self.mhz / FAMILIES[self.family] if self.mhz else self.period
        return period - REGISTER_NS

    def megahertz(self, logic_ns: float) -> float:
        """The clock that stages of so much logic allow."""
        return 1000 / (logic_ns + REGISTER_NS) / FAMILIES[self.family]
