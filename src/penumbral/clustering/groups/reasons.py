"""The sentences in which a method says what it chose and why."""

import math

from penumbral.arrays import Floats
from penumbral.clustering.groups.alpha_cuts import CHAIN_SHARE
from penumbral.clustering.groups.cross_validation import NEARLY_AS_MUCH
from penumbral.clustering.groups.grouping import Evidence, Fuzzy
from penumbral.clustering.groups.latent_classes import LatentClasses
from penumbral.clustering.groups.pilot import Pilot
from penumbral.clustering.space import Space
from penumbral.errors import Message, counted, option
from penumbral.sets.means import USUAL_FUZZINESS, Means

TOO_FEW = Message("The items are too few to test whether the groups are real.")
FEW_ITEMS = Message("The closure was chosen because the items are few, and it does not chain here.")
CONTINUUM = Message(
    "This is a continuum: one continuous trait predicts hidden answers about as well as any groups "
    "do, and no gap lies along it. So the groups are stretches of one range, not kinds of item."
)
CLEAR_GAPS = Message("Clear gaps divide the groups.")
CLOSURE_AGREES = Message(
    "The closure was chosen because it does not chain here: it finds the same groups as a search "
    "for compact ones."
)
MEMBERSHIPS_PREDICT = Message(
    "It was chosen because its memberships predict hidden answers better than the groups of "
    "Ward's method do."
)


def verdict(evidence: Evidence, count: int, n_clusters: int | None) -> Message:
    """Say in plain words whether the data hold groups."""
    if not evidence.tested:
        return Message("No partition stands out from the others, so there may be no real groups.")
    if evidence.verdict == "none":
        remedy = f" {option('n_clusters', 2)} splits the items anyway." * (n_clusters is None)
        return Message(
            "No gap divides the items, and no grouping helps to predict their answers, so there "
            f"are no real groups.{remedy}"
        )
    apart = evidence.verdict == "separate"
    if n_clusters == 1 or n_clusters not in (None, count):
        kind = "distinct" if apart else "overlapping"
        shown = f"{count} {kind} groups" if count > 1 else "more than one group"
        return Message(f"By themselves, the data show {shown}.")
    if apart:
        return Message("The groups are distinct: few items lie between them.")
    return Message("The groups overlap: some items lie between them.")


def for_reruns(first: int, count: int, reruns: list[int]) -> Message:
    return Message(
        f"The search on all items gave {first} groups, but {count} came back more often with a "
        f"fifth of the items left out. Those runs found {', '.join(map(str, sorted(reruns)))}."
    )


def for_count(found: Pilot, n_clusters: int | None) -> Message:
    if found.best is None:
        return Message("Every coefficient is 1, so there is nothing to divide.")
    return verdict(found.evidence, found.best.count, n_clusters)


def for_shares(
    found: LatentClasses, n_clusters: int | None, sample: int, items: int
) -> tuple[Message, ...]:
    said = [
        "The method is fuzzy c-means on the shares of each answer, also known as a latent class "
        "model. Each item has a membership in each group, from the questions that it answered, "
        f"and is counted where that is highest.{_sampled(sample, items)}"
    ]
    if n_clusters is None:
        tried = ", ".join(f"{k}: {each.share:.1%}" for k, each in found.explained.items() if k > 1)
        said.append(
            f"The number of groups is the lowest that explains {NEARLY_AS_MUCH:.0%} as much of "
            "hidden answers as one or two more would, and leaves no bloc without its own. Shares "
            f"explained, by number of groups: {tried}."
        )
    if found.step.habitual:
        said.append(
            "Some items abstain or pass far more often than others. That habit does not decide "
            "their group; where they abstain does count."
        )
    if found.step.full_answers < math.inf:
        said.append(
            f"Past {found.step.full_answers:g} answers, each further one counts for less, since "
            "the softer memberships predict hidden answers better."
        )
    return tuple(map(Message, said))


def for_means(found: Fuzzy, sample: int, items: int) -> Message:
    assert isinstance(found.step, Means)
    lowered = f", since {USUAL_FUZZINESS:g} draws the centres together"
    return Message(
        f"The method is fuzzy c-means with the power m = {found.step.fuzziness:g}"
        f"{lowered * (found.step.fuzziness < USUAL_FUZZINESS)}. Each item has a membership in "
        f"each group, and is counted where that is highest.{_sampled(sample, items)}"
    )


def for_ward(space: Space, closure: Floats, count: int, closure_agrees: bool) -> Message:
    """Say why the closure, which may be of a sample, was passed over."""
    sample = len(closure) + 1
    largest = int(closure[: sample - count, 3].max(initial=1))
    if closure_agrees:
        why = "it is quicker than the closure, which finds the same groups in the sample"
    elif largest >= CHAIN_SHARE * sample:
        why = f"the closure chains: it would put {largest:,} of {sample:,} items in one group"
    else:
        why = "its groups are more compact than the closure's"
    start = f"It ran on a sample of {sample:,} items, and each" if sample < len(space) else "Each"
    text = f"Ward's method was chosen because {why}. {start} item then moved to its nearest centre."
    if space.coefficient == "max":
        text += " The max coefficient gives no points, so it ran on the degrees, where size counts."
    return Message(text)


def for_shapes(gap: float, sample: int, items: int, loose: int) -> Message:
    text = (
        "The closure was chosen because the groups are well separated: the gaps between them are "
        f"about {gap:.1f} times those within them, or more."
    )
    if sample < items:
        text += f" It ran on a sample of {sample:,} items; each other item joined its nearest."
    elif loose:
        text += f" {counted(loose, 'stray item')} then joined the nearest group."
    return Message(text)


def _sampled(sample: int, items: int) -> str:
    return f" It started from a sample of {sample:,} items." * (sample < items)
