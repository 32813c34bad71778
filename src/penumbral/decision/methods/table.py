"""The table of ranking methods. A new one is a class, an entry here and a name in the options."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Final

from penumbral.decision.methods.aggregates import waspas, weighted_average, weighted_geometric
from penumbral.decision.methods.fuzzy_numbers import (
    ChenTopsis,
    CornerAverage,
    CornerEdas,
    CornerGeometric,
    CornerMabac,
    CornerVikor,
    CornerWaspas,
)
from penumbral.decision.methods.matrix import Matrix
from penumbral.decision.methods.outranking import Promethee, Todim
from penumbral.decision.methods.reference_points import Codas, Ideal, Vikor, ZhangXu, topsis
from penumbral.decision.methods.scoring import Own, OwnMethod, Scoring, Tuning
from penumbral.decision.methods.utilities import Copras, Edas, Mabac, Marcos
from penumbral.errors import InputError, check_choice, option


@dataclass(frozen=True)
class RankingMethod:
    """A way to score items."""

    name: str
    title: str
    """What a sentence calls it."""
    prepare: Callable[[Matrix, Tuning], Scoring]
    uses: tuple[str, ...] = ()
    """The options and parameters that change its scores, as a user names them."""
    _: KW_ONLY
    on_corners: Callable[[Matrix, Tuning], Scoring] | None = None
    """Its form for triangular and trapezoidal numbers, if it has a usual one."""
    keeps_dominance: bool = True
    """Whether, as it is by default, no item can score higher than one that dominates it."""
    by_range: bool = False
    """Whether it stretches each criterion over its range, so that ratios do not count."""
    all_pairs: bool = False
    """Whether its time grows with the square of the number of items."""

    @property
    def heading(self) -> str:
        """What a table or a chart calls it."""
        if self.title.isupper() or self.title == self.name:
            return self.title
        return self.name.title() if self.title[0].isupper() else self.name.replace("-", " ")

    def scorer(self, matrix: Matrix, tuning: Tuning) -> Scoring:
        if not matrix.family.is_number:
            return self.prepare(matrix, tuning)
        if self.on_corners is None:
            able = [name for name, method in METHODS.items() if method.on_corners]
            raise InputError(
                f"{option('method', self.name)} has no form for {matrix.family} numbers here. "
                f"Choose from {', '.join(able)}."
            )
        return self.on_corners(matrix, tuning)

    @classmethod
    def named(cls, method: str | OwnMethod) -> "RankingMethod":
        """Return the method with this name, or a researcher's own function as one."""
        if not callable(method):
            check_choice("method", method, METHODS)
            return METHODS[method]
        name = getattr(method, "__name__", "own").replace("<lambda>", "own")
        own = partial(Own, method)
        return cls(name, name, own, on_corners=own, keeps_dominance=False)


METHODS: Final[Mapping[str, RankingMethod]] = {
    method.name: method
    for method in (
        RankingMethod(
            "topsis",
            "TOPSIS",
            topsis,
            ("hesitation", "p", "fuzzy_weights", "normalisation"),
            on_corners=ChenTopsis,
        ),
        RankingMethod(
            "weighted-average",
            "the weighted average",
            weighted_average,
            ("operator", "p"),
            on_corners=CornerAverage,
        ),
        RankingMethod(
            "weighted-geometric",
            "the weighted geometric",
            weighted_geometric,
            ("operator", "p"),
            on_corners=CornerGeometric,
        ),
        RankingMethod("ideal", "correlation with the ideal", Ideal, keeps_dominance=False),
        RankingMethod(
            "vikor", "VIKOR", Vikor, ("hesitation", "p", "v"), on_corners=CornerVikor, by_range=True
        ),
        RankingMethod("edas", "EDAS", Edas, ("operator", "p"), on_corners=CornerEdas),
        RankingMethod(
            "waspas", "WASPAS", waspas, ("operator", "p", "lambda"), on_corners=CornerWaspas
        ),
        RankingMethod("codas", "CODAS", Codas, ("hesitation", "p", "tau"), keeps_dominance=False),
        RankingMethod("mabac", "MABAC", Mabac, ("p",), on_corners=CornerMabac, by_range=True),
        RankingMethod("marcos", "MARCOS", Marcos, ("p",)),
        RankingMethod("copras", "COPRAS", Copras, ("p",)),
        RankingMethod("todim", "TODIM", Todim, ("p", "theta"), all_pairs=True),
        RankingMethod(
            "promethee", "PROMETHEE", Promethee, ("p",), on_corners=Promethee, by_range=True
        ),
        RankingMethod("zhang-xu", "Zhang and Xu's TOPSIS", ZhangXu, keeps_dominance=False),
    )
}
"""Every built-in method by its name."""
