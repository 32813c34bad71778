"""The table of ranking methods. A new one is a class, an entry here and a name in the options."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Final

from penumbral.decision.methods.aggregates import waspas, weighted_average, weighted_geometric
from penumbral.decision.methods.matrix import Matrix
from penumbral.decision.methods.outranking import Todim
from penumbral.decision.methods.reference_points import Codas, Ideal, Topsis, Vikor
from penumbral.decision.methods.scoring import Own, OwnMethod, Scoring, Tuning
from penumbral.decision.methods.utilities import Copras, Edas, Mabac, Marcos
from penumbral.errors import check_choice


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
    keeps_dominance: bool = True
    """Whether, as it is by default, no item can score higher than one that dominates it."""
    by_range: bool = False
    """Whether it stretches each criterion over its range, so that ratios do not count."""
    all_pairs: bool = False
    """Whether its time grows with the square of the number of items."""

    @property
    def heading(self) -> str:
        """What a table or a chart calls it."""
        return self.title if self.title.isupper() else self.name.replace("-", " ")

    @classmethod
    def named(cls, method: str | OwnMethod) -> "RankingMethod":
        """Return the method with this name, or a researcher's own function as one."""
        if not callable(method):
            check_choice("method", method, METHODS)
            return METHODS[method]
        name = getattr(method, "__name__", "own").replace("<lambda>", "own")
        return cls(name, name, partial(Own, method), keeps_dominance=False)


METHODS: Final[Mapping[str, RankingMethod]] = {
    method.name: method
    for method in (
        RankingMethod("topsis", "TOPSIS", Topsis, ("hesitation", "p", "fuzzy_weights")),
        RankingMethod(
            "weighted-average", "the weighted average", weighted_average, ("operator", "p")
        ),
        RankingMethod(
            "weighted-geometric", "the weighted geometric", weighted_geometric, ("operator", "p")
        ),
        RankingMethod("ideal", "correlation with the ideal", Ideal, keeps_dominance=False),
        RankingMethod("vikor", "VIKOR", Vikor, ("hesitation", "p", "v"), by_range=True),
        RankingMethod("edas", "EDAS", Edas, ("operator", "p")),
        RankingMethod("waspas", "WASPAS", waspas, ("operator", "p", "lambda")),
        RankingMethod("codas", "CODAS", Codas, ("hesitation", "p", "tau"), keeps_dominance=False),
        RankingMethod("mabac", "MABAC", Mabac, ("p",), by_range=True),
        RankingMethod("marcos", "MARCOS", Marcos, ("p",)),
        RankingMethod("copras", "COPRAS", Copras, ("p",)),
        RankingMethod("todim", "TODIM", Todim, ("p", "theta"), all_pairs=True),
    )
}
"""Every built-in method by its name. The first is the default."""
