"""The immutable table of fuzzy judgements: items × criteria."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from penumbral.arrays import Floats
from penumbral.errors import InputError, check_choice, option
from penumbral.origin import Origin
from penumbral.sets import aggregation, display, operations
from penumbral.sets.cell_table import CellTable, Selector, paired_cells, selected
from penumbral.sets.checks import Place, admitted, check_generated, check_result, joined_cells
from penumbral.sets.family import MEMBERSHIP, NON_MEMBERSHIP, Family
from penumbral.sets.names import distinct_names
from penumbral.sets.operations import Cells
from penumbral.sets.operators import Operator, OperatorLike
from penumbral.sets.panel import circular_sets
from penumbral.sets.weights import Weights, criterion_weights, scaled_weights

Axis = Literal["criteria", "items"]
"""What an aggregate runs over."""


@dataclass(frozen=True, eq=False, repr=False)
class FuzzyArray(CellTable):
    """Judgements of items on criteria, in one family. Build one with ``from_degrees``.

    ``cells[item, criterion]`` holds the numbers that ``family.parts`` names, or NaN throughout
    where the judgement is not known. The constructor itself trusts its arguments.

    In the formulas μ is membership, η abstinence and ν non-membership. Phases and the ends of
    intervals follow their degrees. Two arrays meet by item and criterion name, and a single item
    meets every item. Each operation returns a new array, unless it says otherwise.

    Attributes
    ----------
    cells
        The numbers: items × criteria × parts, read-only.
    family
        What the numbers are, and their constraint.
    items, criteria
        The names of the rows and of the columns.
    origin
        How a file was read.

    Examples
    --------
    >>> sets = FuzzyArray.from_degrees([[[0.6, 0.3]], [[0.2, 0.5]]], items=["a", "b"])
    >>> sets["a"] + sets["b"]
    FuzzyArray: 1 item × 1 criterion, intuitionistic
           1
    a + b  (0.68, 0.15)
    """

    reread: "Callable[[str], FuzzyArray] | None" = field(init=False, default=None)
    """Reads the table for a job, where ``read_sets`` was told none. No derived array has it."""

    @classmethod
    def from_degrees(
        cls,
        degrees: ArrayLike,
        family: str | Family = "intuitionistic",
        *,
        phases: ArrayLike | None = None,
        radius: ArrayLike | None = None,
        q: float | None = None,
        items: Iterable[object] | None = None,
        criteria: Iterable[object] | None = None,
    ) -> "FuzzyArray":
        """Check degrees against their family, and wrap them.

        A cell that is outside only by rounding at three decimals or more is scaled down to fit,
        with a note in ``origin.notes``.

        Parameters
        ----------
        degrees
            Items × criteria × the family's degrees, which run membership, abstinence,
            non-membership. In an interval family each is a pair: lower, upper. NaN marks an
            unknown cell.
        family, q
            The family's name, and its power if the name does not give one.
        phases
            For a complex family: fractions of a turn, in the shape of ``degrees``.
        radius
            For a circular family: one number, or one a cell.
        items, criteria
            Distinct names. Default: numbers from 1.

        Examples
        --------
        >>> FuzzyArray.from_degrees([[[[0.6, 0.7], [0.1, 0.2]]]], "interval-intuitionistic")
        FuzzyArray: 1 item × 1 criterion, interval-intuitionistic
           1
        1  ([0.6, 0.7], [0.1, 0.2])
        """
        family = Family.named(family, q)
        cells = joined_cells(family, degrees, phases, radius)
        return cls.from_cells(cells, family, items=items, criteria=criteria)

    @classmethod
    def from_cells(
        cls,
        cells: Cells,
        family: Family,
        *,
        items: Iterable[object] | None = None,
        criteria: Iterable[object] | None = None,
        place: Place | None = None,
    ) -> "FuzzyArray":
        """Check cells against their family, and wrap them.

        Parameters
        ----------
        cells
            Items × criteria × ``family.parts``.
        family
            Their family.
        items, criteria
            Distinct names. Default: numbers from 1.
        place
            Names a faulty cell for the message, from its two positions.

        Examples
        --------
        >>> FuzzyArray.from_cells(np.array([[[0.5, 0.1]]]), Family.named("circular-fuzzy")).radius
        array([[0.1]])
        """
        given = cls(
            cells.view(),
            family,
            distinct_names("items", items, cells.shape[0]),
            distinct_names("criteria", criteria, cells.shape[1]),
        )
        cells, notes = admitted(cells, family, place or given._place)
        return replace(given, cells=cells, origin=Origin(notes=notes))

    @classmethod
    def from_panel(
        cls, members: Iterable["FuzzyArray"], weights: Weights = None, operator: OperatorLike = None
    ) -> "FuzzyArray":
        """Make circular sets from a panel: several arrays, or the items of one.

        The centre is the members' mean cell, and the radius the Euclidean distance to the
        farthest member, as in the circular time-series paper. Penumbral's own additions: weights,
        the greatest of the distances in each end, degrees and phases, and a member's own radius
        added.

        Parameters
        ----------
        members
            Arrays of one family on the same items, or one array with an item a member.
        weights
            The members' weights, in order or by name. Default: equal.
        operator
            What gives the centre, as ``Operator.named`` reads it. Default: the arithmetic mean.

        Examples
        --------
        >>> FuzzyArray.from_panel(FuzzyArray.from_degrees([[0.25], [0.75]], "fuzzy")).cells
        array([[[0.5 , 0.25]]])
        """
        panel = list(members) if isinstance(members, Iterable) else []
        if not panel or not isinstance(panel[0], cls):
            raise InputError("A panel is a list of FuzzyArrays, or one with an item a member.")
        joining = None if operator is None else Operator.named(operator)
        sets = circular_sets(panel, weights, joining)
        if joining:
            check_generated(sets.cells, sets.family, sets._place, joining)
        return sets

    @property
    def degrees(self) -> Floats:
        """The degrees, laid out as ``from_degrees`` takes them."""
        return self._as_given(0)

    @property
    def phases(self) -> Floats | None:
        """The phases, laid out as ``degrees``; ``None`` unless the family is complex."""
        return self._as_given(1) if self.family.complex else None

    @property
    def radius(self) -> Floats | None:
        """The radii, items × criteria; ``None`` unless the family is circular."""
        return self.cells[..., -1] if self.family.circular else None

    @property
    def known(self) -> NDArray[np.bool_]:
        """Which cells hold a judgement, items × criteria."""
        return ~np.isnan(self.cells[..., 0])

    @cached_property
    def has_gaps(self) -> bool:
        """Whether any cell is unknown."""
        return bool(np.isnan(self.cells.min(initial=0)))

    def select(self, items: Selector = None, criteria: Selector = None) -> "FuzzyArray":
        """Return some items on some criteria. ``sets[items, criteria]`` does the same.

        Parameters
        ----------
        items, criteria
            A name or a position, a list of either, a slice or a mask. Default: all.

        Examples
        --------
        >>> FuzzyArray.from_degrees([[0.2, 0.9]], "fuzzy").select(criteria=-1).criteria
        ('2',)
        """
        return selected(self, items, criteria)

    def filled(self) -> "FuzzyArray":
        """Give each unknown cell its criterion's mean, or zeros where no item has an answer.

        >>> FuzzyArray.from_degrees([[0.25], [np.nan], [0.75]], "fuzzy").filled()[1].cells
        array([[[0.5]]])
        """
        if not self.has_gaps:
            return self
        means = aggregation.criterion_means(self.cells)
        return replace(self, cells=np.where(self.known[..., None], self.cells, means))

    def midpoints(self) -> "FuzzyArray":
        """Replace each interval by its mid-point. An array without intervals stays as it is.

        >>> FuzzyArray.from_degrees([[[0.25, 0.75]]], "interval-fuzzy").midpoints().cells
        array([[[0.5]]])
        """
        return (
            self.as_family(replace(self.family, interval=False)) if self.family.interval else self
        )

    def coordinates(self, hesitation: bool = False) -> Cells:
        """Return each cell as a point: degree^q, phase^q and radius; NaN where it is unknown.

        The ends of an interval are scaled by √½, so that together they count as one number.

        Parameters
        ----------
        hesitation
            Add π^q.

        Examples
        --------
        >>> FuzzyArray.from_degrees([[[0.5, 0.5]]], "pythagorean").coordinates(hesitation=True)
        array([[[0.25, 0.25, 0.5 ]]])
        """
        return operations.coordinates(self.cells, self.family, hesitation)

    def as_family(self, family: str | Family, q: float | None = None) -> "FuzzyArray":
        """Convert to another family: parts that it lacks are dropped, and new ones are zero.

        An interval becomes its mid-point, and a number an interval of no width. A cell that would
        break the new constraint is refused.

        Parameters
        ----------
        family, q
            The new family, and its power. Default for ``q-rung`` and ``t-spherical``: the old.

        Examples
        --------
        >>> FuzzyArray.from_degrees([[[0.5, 0.25]]]).as_family("picture").cells
        array([[[0.5 , 0.  , 0.25]]])
        """
        family = Family.named(family, q, default_q=self.family.q)
        cells = operations.converted(self.cells, self.family, family)
        remedy = f"Give {option('as_family')} a family with a higher power."
        check_result(cells, family, self._place, remedy)
        origin = (
            self.origin if family.parts == self.family.parts else replace(self.origin, judged={})
        )
        return replace(self, cells=cells, family=family, origin=origin)

    def to_frame(self) -> Any:
        """Return one row a cell, which ``read_sets`` reads back: pandas if read from pandas.

        >>> FuzzyArray.from_degrees([[[0.5, 0.25]]]).to_frame().columns
        ['item', 'criterion', 'membership', 'non_membership']
        """
        return display.native_frame(display.long_frame(self), self.origin)

    def hesitation(self) -> Floats:
        """Return π = (1 − Σ degree^q)^(1/q), items × criteria; of intervals, π's mid-point.

        >>> FuzzyArray.from_degrees([[[0.5, 0.125]]]).hesitation()
        array([[0.375]])
        """
        remainders = operations.remainders(self.cells, self.family)[..., : self.family.ends]
        return (remainders ** (1 / self.family.q)).mean(axis=-1)

    def score(self, p: float | None = None) -> Floats:
        """Return μ^q − ν^q, averaged over the ends and with the same on any phases.

        .. math:: with an attitude p:  (μ − ν + √(2r) (2p − 1)) / 3

        The second form is the circular time-series paper's, which takes the degrees themselves.

        Parameters
        ----------
        p
            From 0, where a radius r counts against a cell, to 1, where it counts for it. A family
            without radii has r = 0.

        Returns
        -------
        A number for each cell, items × criteria.

        Examples
        --------
        >>> sets = FuzzyArray.from_degrees([[[0.75, 0.25]]], "circular-intuitionistic", radius=0.5)
        >>> sets.score(), sets.score(p=0.625)
        (array([[0.5]]), array([[0.25]]))
        """
        return operations.score(self.cells, self.family, p)

    def accuracy(self) -> Floats:
        """Return Σ degree^q, averaged as ``score`` is, items × criteria.

        >>> FuzzyArray.from_degrees([[[0.5, 0.25]]]).accuracy()
        array([[0.75]])
        """
        return operations.accuracy(self.cells, self.family)

    def complement(self) -> "FuzzyArray":
        """``~a``: (ν, η, μ), or 1 − μ where there is membership alone.

        >>> (~FuzzyArray.from_degrees([[[0.5, 0.25]]])).cells
        array([[[0.25, 0.5 ]]])
        """
        return self._derived(operations.complement(self.cells, self.family))

    def union(self, other: "FuzzyArray") -> "FuzzyArray":
        """``a | b``: (max μ, min η, min ν). The greater radius is Penumbral's own choice.

        >>> a, b = FuzzyArray.from_degrees([[[0.5, 0.3]], [[0.2, 0.1]]])
        >>> (a | b).cells
        array([[[0.5, 0.1]]])
        """
        cells = operations.extreme(self.cells, paired_cells(self, other), self.family, MEMBERSHIP)
        return self._joined(other, "|", cells)

    def intersection(self, other: "FuzzyArray") -> "FuzzyArray":
        """``a & b``: (min μ, min η, max ν), and the greater radius.

        >>> a, b = FuzzyArray.from_degrees([[[0.5, 0.3]], [[0.2, 0.1]]])
        >>> (a & b).cells
        array([[[0.2, 0.3]]])
        """
        theirs = paired_cells(self, other)
        cells = operations.extreme(self.cells, theirs, self.family, NON_MEMBERSHIP)
        return self._joined(other, "&", cells)

    def plus(self, other: "FuzzyArray", operator: OperatorLike = None) -> "FuzzyArray":
        """``a + b``: (μ + μ′ − μμ′, ηη′, νν′) on degree^q, and the greater radius.

        Parameters
        ----------
        other
            The same items, or a single one.
        operator
            A generator whose t-norm takes the place of the product, as ``Operator.named`` reads it.

        Examples
        --------
        >>> a = FuzzyArray.from_degrees([[[0.5, 0.5]]])
        >>> a.plus(a, "einstein").cells
        array([[[0.8, 0.2]]])
        """
        return self._combine(other, "+", _sided(operator, geometric=False))

    def times(self, other: "FuzzyArray", operator: OperatorLike = None) -> "FuzzyArray":
        """``a * b``: (μμ′, ηη′, ν + ν′ − νν′) on degree^q. The parameters are those of ``plus``.

        >>> a = FuzzyArray.from_degrees([[[0.5, 0.5]]])
        >>> (a * a).cells
        array([[[0.25, 0.75]]])
        """
        return self._combine(other, "*", _sided(operator, geometric=True))

    def multiple(self, times: float, operator: OperatorLike = None) -> "FuzzyArray":
        """``λ * a``: (1 − (1 − μ)^λ, η^λ, ν^λ) on degree^q.

        Parameters
        ----------
        times
            λ, above 0. With abstinence, λ below 1 can leave the family, which is refused.
        operator
            A generator g, as ``Operator.named`` reads it: g⁻¹(λ g(x)) takes the place of x^λ.

        Examples
        --------
        >>> (2 * FuzzyArray.from_degrees([[[0.5, 0.5]]])).cells
        array([[[0.75, 0.25]]])
        """
        return self._repeat(times, _sided(operator, geometric=False))

    def power(self, times: float, operator: OperatorLike = None) -> "FuzzyArray":
        """``a ** λ``: (μ^λ, η^λ, 1 − (1 − ν)^λ) on degree^q, with the parameters of ``multiple``.

        >>> (FuzzyArray.from_degrees([[[0.5, 0.5]]]) ** 2).cells
        array([[[0.25, 0.75]]])
        """
        return self._repeat(times, _sided(operator, geometric=True))

    def weighted_average(
        self, weights: Weights = None, over: Axis = "criteria", operator: OperatorLike = None
    ) -> "FuzzyArray":
        """Return (1 − Π(1 − μ)^w, Πη^w, Πν^w) on degree^q, and the mean radius, of known cells.

        Parameters
        ----------
        weights
            In order or by name. Default: equal.
        over
            ``criteria`` gives each item one cell, and ``items`` each criterion.
        operator
            Another generator or kind of mean, as ``Operator.named`` reads it. A result that leaves
            the family is refused.

        Examples
        --------
        >>> sets = FuzzyArray.from_degrees([[[0.75, 0.25], [0.0, 1.0]]])
        >>> sets.weighted_average().cells, sets.weighted_average(operator="dombi:1").cells
        (array([[[0.5, 0.5]]]), array([[[0.6, 0.4]]]))
        """
        return self._aggregate(weights, over, Operator.named(operator))

    def weighted_geometric(
        self, weights: Weights = None, over: Axis = "criteria", operator: OperatorLike = None
    ) -> "FuzzyArray":
        """Return (Πμ^w, Πη^w, 1 − Π(1 − ν)^w) on degree^q: the dual of ``weighted_average``.

        The parameters are the same.

        >>> FuzzyArray.from_degrees([[[0.25, 0.75], [1.0, 0.0]]]).weighted_geometric().cells
        array([[[0.5, 0.5]]])
        """
        return self._aggregate(weights, over, _sided(operator, geometric=True))

    def issubset(self, other: "FuzzyArray") -> bool:
        """``a <= b``: μ ≤ μ′, η ≤ η′ and ν ≥ ν′ everywhere. Radii take no part.

        >>> a, b = FuzzyArray.from_degrees([[[0.2, 0.3]], [[0.5, 0.1]]])
        >>> a <= b
        True
        """
        return bool(operations.included(self.cells, paired_cells(self, other), self.family).all())

    def __eq__(self, other: object) -> bool:
        """Inclusion both ways."""
        if not isinstance(other, FuzzyArray):
            return NotImplemented
        try:
            return self.shape == other.shape and self <= other and other <= self
        except InputError:  # Their families or their names differ.
            return False

    def __mul__(self, other: "FuzzyArray | float") -> "FuzzyArray":
        if isinstance(other, FuzzyArray):
            return self.times(other)
        return self.multiple(other)

    __invert__ = complement
    __or__ = union
    __and__ = intersection
    __add__ = algebraic_sum = plus
    algebraic_product = times
    __rmul__ = multiple
    __pow__ = power
    __le__ = issubset
    __array_ufunc__ = None  # A NumPy number on the left of * then defers to __rmul__.

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.cells, dtype=dtype, copy=copy)

    def __reduce__(self) -> tuple[Any, ...]:
        # Through the constructor, so that a copy's cells are read-only too.
        return FuzzyArray, (self.cells, self.family, self.items, self.criteria, self.origin)

    def __contains__(self, item: object) -> bool:
        return item in self.items

    def __iter__(self) -> Iterator["FuzzyArray"]:
        for at, item in enumerate(self.items):
            yield FuzzyArray(self.cells[at : at + 1], self.family, (item,), self.criteria)

    def __getitem__(self, key: Selector | tuple[Selector, Selector]) -> "FuzzyArray":
        if not isinstance(key, tuple):
            return self.select(key)
        if len(key) != 2:
            raise InputError("Select as sets[items] or sets[items, criteria], several in a list.")
        return self.select(*key)

    def __repr__(self) -> str:
        return display.as_text(self)

    def _repr_html_(self) -> str:
        return display.as_html(self)

    def _place(self, item: int, criterion: int) -> str:
        return f"Item {self.items[item]!r}, criterion {self.criteria[criterion]!r}"

    def _as_given(self, kind: int) -> Floats:
        by_degree = self.family.layered(self.cells)[:, :, kind].swapaxes(2, 3)
        return by_degree if self.family.interval else by_degree[..., 0]

    def _derived(self, cells: Cells) -> "FuzzyArray":
        """New cells no longer stand for the answers and the measurements that were read."""
        return replace(
            self, cells=cells, origin=replace(self.origin, questions=(), measured={}, judged={})
        )

    def _joined(self, other: "FuzzyArray", sign: str, cells: Cells) -> "FuzzyArray":
        if len(self) > 1 or self.items == other.items:
            return self._derived(cells)
        items = other.items if len(other) > 1 else (f"{self.items[0]} {sign} {other.items[0]}",)
        return FuzzyArray(cells, self.family, items, self.criteria)

    def _combine(self, other: "FuzzyArray", sign: str, operator: Operator) -> "FuzzyArray":
        cells = operator.combined(self.cells, paired_cells(self, other), self.family)
        joined = self._joined(other, sign, cells)
        check_generated(cells, self.family, joined._place, operator)
        return joined

    def _repeat(self, times: float, operator: Operator) -> "FuzzyArray":
        if not isinstance(times, Real) or not 0 < float(times) < math.inf:
            raise InputError(f"A multiple or a power needs a number above 0, not {times!r}.")
        cells = operator.repeated(self.cells, self.family, float(times))
        if times < 1:
            remedy = "With abstinence, a multiple or a power below 1 can do that. Use 1 or more."
            check_result(cells, self.family, self._place, remedy)
        else:
            check_generated(cells, self.family, self._place, operator)
        return self._derived(cells)

    def _aggregate(self, weights: Weights, over: Axis, operator: Operator) -> "FuzzyArray":
        check_choice("over", over, ("criteria", "items"))
        name = "geometric" if operator.geometric else "average"
        if over == "items":
            shares = scaled_weights(weights, self.items, "item", "items")
            cells = operator.aggregate(self.cells, self.family, shares)
            whole = FuzzyArray(cells[None], self.family, (name,), self.criteria)
        else:
            shares = criterion_weights(self, weights)
            cells = operator.aggregate(self.cells.swapaxes(0, 1), self.family, shares)
            origin = replace(self.origin, directions={}, weights={})
            whole = replace(self, criteria=(name,), origin=origin)._derived(cells[:, None])
        check_generated(whole.cells, self.family, whole._place, operator)
        return whole


def _sided(operator: OperatorLike, *, geometric: bool) -> Operator:
    return replace(Operator.named(operator), geometric=geometric)
