"""Rank items by their judgements on several criteria."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from penumbral.decision.methods.problem import Problem
from penumbral.decision.methods.table import RankingMethod
from penumbral.decision.rank.comparison import Outcomes, Trial, tried
from penumbral.decision.rank.notes import ranking_notes
from penumbral.decision.rank.options import RankOptions
from penumbral.decision.rank.posing import posed
from penumbral.decision.rank.request import Request, Sweep, requested
from penumbral.decision.rank.result import RankResult
from penumbral.errors import InputError, Message, option
from penumbral.options.measures import derivation
from penumbral.options.option import given, takes
from penumbral.sets.array import FuzzyArray
from penumbral.sets.family import Family
from penumbral.tables.judgements.options import JudgementReading
from penumbral.tables.judgements.prepared import as_sets, check_steps
from penumbral.tables.source import Source


@takes(RankOptions)
def rank(sets: FuzzyArray | Source, options: RankOptions) -> RankResult:
    """Rank items from best to worst.

    Ratings on one scale are ranked by their weighted average, and all else by TOPSIS.

    .. math:: average = Σ_k w_k x_k,  closeness = d_worst / (d_worst + d_best)

    Rank 1 is the best. Equal scores are ordered by accuracy, and items that still tie share a rank.

    Parameters
    ----------
    sets
        An array, a file, a data frame, or a 2-D NumPy array of numbers.

    Returns
    -------
    RankResult
        ``scores``, ``ranks`` and ``winners``; any ``comparison`` and ``parameter_sweep``; and how
        firm the winner is, also by a panel's ``judges``.

    Examples
    --------
    >>> sets = FuzzyArray.from_degrees([[[0.3, 0.6]], [[0.8, 0.1]]], items=["old", "new"])
    >>> rank(sets).winners
    ('new',)
    >>> rank(sets, method=["vikor", "edas"]).comparison.ranks.rows()
    [('new', 1, 1), ('old', 2, 2)]
    """
    table = read_table(sets, options)
    request = requested(
        options.method,
        options.operator or table.origin.operator,
        options.parameters,
        options.hesitation,
        options.sweep,
        options.normalisation,
    )
    families = _families(options.as_family, table.family)
    _check_radius(request, families[0])
    _check_corners(request, families[0], derivation(options.weights))
    asked = posed(table, families[0], options, request.tuning)
    problem = asked.problem
    if request.is_open and _is_plainly_scored(problem, families):
        request = request.led_by("weighted-average")
    if options.steps:
        check_steps(len(problem.table))
    ranking = problem.solved(request.methods[0])
    compared = tried(_variants(problem, request.methods, families), ranking)
    swept = _swept(problem, request.methods[0], request.sweep) if request.sweep else None
    names = [family.name for family in families]
    return RankResult(
        origin=asked.origin,
        settings={
            **request.settings,
            **asked.settings,
            "as_family": options.as_family and (names if len(names) > 1 else names[0]),
            "steps": bool(options.steps),
        },
        notes=(
            *asked.notes,
            *_idle_operator(request),
            *ranking_notes(ranking),
            *compared.notes,
            *(swept.notes if swept else ()),
        ),
        skipped=asked.skipped,
        ranking=ranking,
        request=request,
        compared=compared,
        swept=swept,
        ruled_out=asked.ruled_out,
        evening=asked.evening,
        elicited=asked.elicited,
    )


def read_table(source: FuzzyArray | Source, options: RankOptions) -> FuzzyArray:
    """Return the judgements as this job reads them."""
    reading = given(options, JudgementReading)
    # The operator also joins the criteria, so it has an effect on an array that is already read.
    operator = reading.pop("operator", None)
    return as_sets(source, reading, purpose="rank", operator=operator)


def _is_plainly_scored(problem: Problem, families: Sequence[Family]) -> bool:
    """Say whether all scores share a scale, with nothing fuzzy asked of them."""
    as_read = families == [problem.table.family] and "family" not in problem.table.origin.options
    return as_read and problem.fuzzy_weights is None and problem.matrix.scale is not None


def _families(asked: str | Family | Sequence[str | Family] | None, own: Family) -> list[Family]:
    names = [asked] if isinstance(asked, str | Family) else asked or []
    return list(dict.fromkeys(Family.named(name, default_q=own.q) for name in names)) or [own]


def _check_radius(request: Request, family: Family) -> None:
    swept = request.sweep is not None and request.sweep.name == "p"
    if (swept or request.tuning.p is not None) and not family.circular:
        raise InputError(
            f"{option('sweep' if swept else 'parameters')} names p, the attitude to a cell's "
            f"radius, and the {family} family has no radius. Leave it out, or read a panel or "
            f"radii with {option('family', replace(family, circular=True).name)}."
        )


def _check_corners(request: Request, family: Family, derived: str | None) -> None:
    if derived == "entropy" and family.is_number:
        raise InputError(
            f"{option('weights', derived)} has no form for {family} numbers. The usual entropy "
            f"method is {option('weights', 'shannon')}."
        )
    idle = {"hesitation": request.tuning.hesitation, "normalisation": request.tuning.normalisation}
    for name, value in (idle | {"operator": request.tuning.operator}).items():
        if value and family.is_number:
            raise InputError(f"{option(name)} has no effect on {family} numbers. Leave it out.")


def _variants(
    problem: Problem, methods: Sequence[RankingMethod], families: Sequence[Family]
) -> Iterator[Trial]:
    for family in families:
        posed_in = problem if family == problem.family else replace(problem, family=family)
        for method in methods:
            if len(families) == 1:
                yield Trial(method.name, method.heading, method.title, posed_in, method)
            else:
                key, heading = (
                    str(family) if len(methods) == 1 else f"{name} ({family})"
                    for name in (method.name, method.heading)
                )
                yield Trial(key, heading, f"{method.title} as {family}", posed_in, method)


def _swept(problem: Problem, method: RankingMethod, sweep: Sweep) -> Outcomes:
    def trial(value: float) -> Trial:
        heading = f"{sweep.symbol} = {value:g}"
        title = f"{method.title} at {heading}"
        return Trial(sweep.key(value), heading, title, sweep.problem(problem, value), method)

    swept = tried(map(trial, sweep.values))
    if not swept.outcomes:
        raise InputError(next(iter(swept.refusals.values())))
    return swept


def _idle_operator(request: Request) -> Iterator[Message]:
    if request.tuning.operator and not any("operator" in method.uses for method in request.methods):
        yield Message(
            f"{option('operator')} joined only a panel's judgements, if the table has any. To join "
            f"the criteria by it too, use {option('method', 'weighted-average')}."
        )
