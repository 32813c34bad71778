"""A table's shape: which columns name the items, the criteria and the experts, and which answer."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np
import polars as pl

from penumbral.errors import InputError, listed, option
from penumbral.origin import Kind, Role
from penumbral.sets.family import ABSTINENCE, ENDS, MEMBERSHIP
from penumbral.tables.judgements import headings
from penumbral.tables.judgements.codes import apparent_codes
from penumbral.tables.judgements.facts import ENOUGH, Facts, Form
from penumbral.tables.judgements.plan import VALUE, Field, Layout, PlannedColumn, Settings
from penumbral.tables.judgements.vocabulary import HIGHEST_RATING, is_no_answer, whole_number
from penumbral.tables.table import Table
from penumbral.tables.words import folded

Columns = Mapping[str, Facts]

BY_OPTION = "an option names it"
_BY_HEADING = "its heading says so"
_MEMBERSHIPS = frozenset({MEMBERSHIP, *(f"{MEMBERSHIP}_{end}" for end in ENDS)})
"""The parts that show a group of columns to hold degrees."""
_SENTENCE = 6
"""Cells with this many words on average are something written, and no names."""
_LONG_COLUMNS, _LONG_ROWS = 12, 50_000
"""A table may be long if it has at most so many columns. So many rows are enough to tell."""
_MOST_LEVELS = 12
"""How many different answers a long table's column of votes or ratings may have."""


def find_layout(table: Table, columns: Columns, settings: Settings, is_bare: bool) -> Layout:
    """Complete what the options say. In a bare table, as an array is, no other column has names."""
    layout = _given(table, settings)
    if is_bare:
        return layout
    apart = _called(table, settings.background + settings.compare, "background")
    asked = _called(table, settings.use + settings.categories + settings.reverse, "use")
    found = _with_parts(_without(layout, apart), columns)
    held = (apart | asked) & {*found.free, *apart} & {*layout.free}
    # An option that names a column of answers shows that the table is wide.
    is_wide = bool(held - apart)
    found = _with_expert(_without_additions(_without(found, held), columns), columns)
    if found.criterion is None and set(found.fields) <= {""} and not is_wide:
        found = _with_criterion(found, table, columns)
    if found.criterion is None:
        found = _as_wide(found, table, columns, settings)
    else:
        found = _with_time(_as_long(found, table, columns), columns)
    found = _with(found, held - apart)
    _refuse_answers_as_header(found, table, columns)
    _refuse_stray_parts(found, table, columns, settings)
    return _with(found, held)


def _without(layout: Layout, names: set[str]) -> Layout:
    return replace(layout, free=tuple(name for name in layout.free if name not in names))


def _with(layout: Layout, names: set[str]) -> Layout:
    free = names.union(layout.free)
    return replace(layout, free=tuple(name for name in layout.names if name in free))


def _called(table: Table, names: Iterable[str], option_name: str) -> set[str]:
    """Return the columns that an option names. Its other names may be those of whole questions."""
    found = set()
    for name in filter(table.has, names):
        under = [n for n, own in table.headings.items() if folded(name) in map(folded, own[:-1])]
        found |= (
            {*under} if under[1:] and name not in table.names else {table.find(name, option_name)}
        )
    return found


def _given(table: Table, settings: Settings) -> Layout:
    layout = Layout(tuple(table.names), tuple(table.names))
    for name in sorted(_called(table, settings.ignore, "ignore")):
        layout = layout.settling(PlannedColumn(name, Role.UNUSED, BY_OPTION, read_as="ignored"))

    def free(option_name: str) -> str | None:
        if (wanted := getattr(settings, option_name)) is None:
            return None
        if (name := table.find(wanted, option_name)) not in layout.free:
            raise InputError(
                f"{option(option_name, wanted)} names a column that another option names too. "
                "Give each column one role."
            )
        return name

    if name_of_weights := free("item_weights"):
        use = Role.ITEM_WEIGHTS, BY_OPTION, Kind.BOOKKEEPING, "item weights"
        layout = layout.settling(PlannedColumn(name_of_weights, *use))
    for key, own in {
        "item": "id_col",
        "criterion": "criterion_col",
        "expert": "expert_col",
    }.items():
        if key_column := free(own):
            layout = layout.naming(key, key_column, BY_OPTION)
    return layout.answering({"": {VALUE: value}}) if (value := free("value_col")) else layout


def _with_parts(layout: Layout, columns: Columns) -> Layout:
    """Gather columns such as "mu" and "nu", "price_mu" and "price_nu", or "for" and "against"."""
    if layout.fields:
        return layout
    groups = _part_groups(layout.free, columns)
    voters = {part: name for part, name in groups.get("", {}).items() if part == headings.VOTERS}
    fields: dict[str, Field] = {}
    for criterion, parts in groups.items():
        counts = {part: name for part, name in parts.items() if part in headings.COUNTS}
        if not _MEMBERSHIPS.isdisjoint(parts):
            # Beside a membership, "neutral" is a degree, and "No." or "n" is no part at all.
            neutral = {ABSTINENCE: parts[headings.ABSTAIN]} if headings.ABSTAIN in parts else {}
            fields[criterion] = neutral | {p: n for p, n in parts.items() if p not in counts}
        elif headings.FOR in parts and headings.AGAINST in parts:
            fields[criterion] = voters | counts
    found = layout.answering({"": fields[""]} if "" in fields else fields)
    # "Gym membership", or "Goals for" and "Goals against", may be criteria like those around them.
    is_telling = any(
        len(parts) > 1 and (not _MEMBERSHIPS.isdisjoint(parts) or not criterion or len(fields) > 1)
        for criterion, parts in found.fields.items()
    )
    is_long = "" in fields and (layout.criterion or layout.called(headings.CRITERION))
    is_alone = fields and all(columns[name].form is Form.TEXT for name in found.free[1:])
    return found if is_telling or is_long or is_alone else layout


def _part_groups(names: Iterable[str], columns: Columns) -> dict[str, dict[str, str]]:
    groups: dict[str, dict[str, str]] = {}
    spellings: dict[str, str] = {}
    for name in names:
        if (split := headings.split_heading(name)) is None:
            continue
        criterion, part = split
        may_be_other = criterion or part in _MEMBERSHIPS or part in headings.COUNTS
        if not may_be_other or columns[name].form in (Form.NUMBERS, Form.EMPTY):
            criterion = spellings.setdefault(criterion.casefold(), criterion)
            groups.setdefault(criterion, {}).setdefault(part, name)
    return groups


def _without_additions(layout: Layout, columns: Columns) -> Layout:
    """Forms add times, people add remarks, and pandas and R add a column of row numbers."""
    for name in layout.free:
        facts = columns[name]
        if _holds_remarks(facts):
            column = PlannedColumn(name, Role.UNUSED, "its heading asks for remarks", Kind.TEXT)
            layout = layout.settling(column)
        elif headings.last_word(name) == "timestamp" or (
            any(map(headings.names_bookkeeping, (name, facts.text)))
            and facts.are_stamps
            and folded(name) not in ("date", "time")
        ):
            layout = layout.settling(_bookkeeping(name, "it says when or where a row was entered"))
    if len(layout.free) > 1 and headings.is_blank((index := columns[layout.free[0]]).name):
        has_names = layout.item or _holds_names(columns[layout.free[1]])
        if has_names and index.table.has_header and _counts_upward(index):
            return layout.settling(_bookkeeping(index.name, "it numbers the rows"))
    return layout


def _bookkeeping(name: str, because: str) -> PlannedColumn:
    return PlannedColumn(name, Role.UNUSED, because, Kind.BOOKKEEPING)


def _holds_remarks(facts: Facts) -> bool:
    """A first column called "comment" may name the items, and one of numbers may count them."""
    texts = facts.name, facts.table.label(facts.name)
    is_called = any(map(headings.names_remarks, texts))
    if not (is_called or any(map(headings.names_own_words, texts))):
        return False
    if facts.form is Form.NUMBERS or facts.name == facts.table.names[0]:
        return is_called and 2 * facts.count <= len(facts)
    return is_called or facts.form in (Form.TEXT, Form.EMPTY)


def _with_expert(layout: Layout, columns: Columns) -> Layout:
    """A column called "judge" names the items instead, if nothing else is being judged."""
    criteria = layout.called(headings.CRITERION)
    for name in () if layout.expert else layout.called(headings.EXPERT):
        facts, others = columns[name], [n for n in layout.free if n != name and n not in criteria]
        keys = [other for other in others if _holds_names(columns[other])]
        if layout.item or (others[1:] and not layout.fields and layout.called(headings.CRITERIA)):
            is_expert = facts.form is Form.TEXT or facts.repeats
        else:
            has_several_rows = facts.repeats or facts.count < len(facts)
            is_expert = bool(keys) and (has_several_rows or folded(keys[0]) in headings.PANEL_ITEM)
        if is_expert:
            return layout.naming("expert", name, _BY_HEADING)
    return layout


def _with_criterion(layout: Layout, table: Table, columns: Columns) -> Layout:
    """A column called "feature" or "question" may also hold answers, or name the items."""
    for name in layout.called(headings.CRITERIA):
        return layout.naming("criterion", name, _BY_HEADING)
    values = layout.called(headings.VALUE)
    for name in layout.called(headings.CRITERION):
        others = [other for other in layout.free if other != name and other not in values]
        keys = [layout.item] if layout.item else [n for n in others if _holds_names(columns[n])]
        has_value = layout.fields or values or len(others) <= 2
        if has_value and columns[name].repeats and any(columns[n].repeats for n in keys or others):
            return layout.naming("criterion", name, _BY_HEADING)
    if name_by_cells := _implied_criterion(layout, table, columns):
        return layout.naming("criterion", name_by_cells, "it names what each row answers")
    return layout


def _implied_criterion(layout: Layout, table: Table, columns: Columns) -> str | None:
    """Beside one answer a row, two columns of names are the item and then the criterion."""
    wanted, names = 1 if layout.item else 2, list(layout.free)
    values = layout.called(headings.VALUE)
    has_more = wanted + (not layout.fields) < len(names) <= _LONG_COLUMNS
    if has_more and (values or layout.fields) and len(table) > 2:
        names = [n for n in names if not (columns[n].are_stamps or columns[n].is_constant)]
    answer = [] if layout.fields else values[-1:] or names[-1:]
    keys = [name for name in names if name not in answer]
    if layout.fields and len(keys) > wanted:
        raise InputError(
            f"{table.title} has one answer a row, but does not say which of {listed(keys)} "
            f"names the items and which the criteria. Add {option('id_col')} and "
            f"{option('criterion_col')}."
        )
    if len(keys) != wanted:
        return None
    *others, criterion = sorted(keys, key=_unlike_items)
    item = columns[layout.item or others[0]]
    is_keyed = _holds_names(item) and (values or columns[criterion].form is Form.TEXT)
    is_long = is_keyed or (
        columns[criterion].form is Form.TEXT and not columns[criterion].are_stamps
    )
    return criterion if layout.fields or (is_long and not layout.expert and item.repeats) else None


def _unlike_items(name: str) -> tuple[bool, bool]:
    """Of "comment-id" and "voter-id", the voters are the items."""
    is_answered = headings.names_criteria(name) and folded(name) not in headings.PANEL_ITEM
    return not headings.names_items(name), is_answered


def _as_long(layout: Layout, table: Table, columns: Columns) -> Layout:
    values = layout.called(headings.VALUE)
    keys = [name for name in layout.free if name not in values]
    if layout.item is None and keys:
        named = list(filter(headings.names_items, keys))
        texts = [name for name in keys if columns[name].form is Form.TEXT]
        texts = [n for n in texts if not (columns[n].are_stamps or columns[n].is_constant)] or texts
        if not (layout.fields or values or named or texts):
            across = layout.answering({name: {VALUE: name} for name in layout.free})
            return replace(across, items_across=True)
        choices = layout.called(headings.PANEL_ITEM)[:1] or named or texts or keys
        if len(choices := [name for name in choices if columns[name].repeats] or choices) > 1:
            raise InputError(
                f"{table.title} does not say which of {listed(choices)} names the items. "
                f"Choose one, such as {option('id_col', choices[0])}."
            )
        layout = layout.naming("item", choices[0], "it names whom each answer is from or about")
    if layout.fields:
        return layout
    answers = [name for name in layout.free if columns[name].form not in (Form.TEXT, Form.EMPTY)]
    if len(choices := values or answers or list(layout.free)) != 1:
        raise InputError(
            f"{table.title} has a column of criteria, {layout.criterion!r}, but no single "
            f"column of answers among {listed(table.names)}. Choose one with "
            f"{option('value_col')}, or call columns of degrees membership, abstinence and "
            "non_membership."
        )
    return layout.answering({"": {VALUE: choices[0]}})


def _with_time(layout: Layout, columns: Columns) -> Layout:
    """People change an answer now and then. Many rows for most cells are a panel instead."""
    stamped = [each.name for each in layout.settled if each.kind is Kind.BOOKKEEPING]
    times = [
        name
        for name in sorted({*stamped, *layout.free})
        if headings.names_time(name) or (columns[name].are_stamps and name in layout.free)
    ]
    if not times or layout.item is None or layout.items_across or layout.expert:
        return layout
    rows = len(columns[layout.item])
    cells = pl.DataFrame([columns[name].cells for name in layout.keys]).n_unique()
    is_changed = cells < rows and (headings.names_people(layout.item) or 2 * cells > rows)
    return replace(layout, time=times[0]) if is_changed else layout


def _as_wide(layout: Layout, table: Table, columns: Columns, settings: Settings) -> Layout:
    if layout.item is None and layout.free:
        layout = _with_item(layout, table, columns, settings)
    if layout.item is not None:
        seconds = [name for name in layout.free if _is_called_name(columns[name])]
        layout = layout.settling(*(_bookkeeping(n, "it names the items again") for n in seconds))
    if "" in layout.fields:
        return replace(layout, fields={layout.fields[""].get(VALUE, VALUE): layout.fields[""]})
    return layout


def _with_item(layout: Layout, table: Table, columns: Columns, settings: Settings) -> Layout:
    """Take the first column if it holds names, or else another one that plainly does."""
    first, *rest = (columns[name] for name in layout.free)
    is_called = table.has_header and any(map(headings.names_items, (first.name, first.text)))
    # Those who fill in a form may share a name, or leave it out. Its first question names nobody.
    stamps = [each.name for each in layout.settled if each.kind is Kind.BOOKKEEPING]
    is_form = any(not headings.is_blank(name) and columns[name].are_stamps for name in stamps)
    called = [each for each in rest if _is_called_name(each) and each.count == len(each)]
    if not first.repeats:
        is_asked = is_form and first.name != table.names[0] and first.form is not Form.NUMBERS
        is_name = layout.fields or is_called or (not is_asked and _leads(first, rest))
        is_filled = first.count > (0 if is_called else len(first) * 0.8 - 1)
        is_filled &= first.count == len(first) or not is_form
        is_other = first.form is Form.TUPLES or (first.are_stamps and called)
        if is_name and is_filled and not is_other:
            return layout.naming("item", first.name, "it comes first, and its cells all differ")
    elif folded(first.name) in headings.PANEL_ITEM or (layout.expert and _holds_names(first)):
        return layout.naming("item", first.name, "it comes first, and names what is judged")
    if called:
        return layout.naming("item", called[0].name, "it is called a name or an ID")
    others = [
        each
        for each in rest
        if each.form is Form.TEXT and each.count == len(each) and not _is_prose(each)
        if (layout.expert or not each.repeats) and not each.are_stamps
    ]
    if not layout.fields and not settings.use and all(each.repeats for each in (first, *others)):
        _refuse_long_table(table, [first, *rest], settings)
        if settings.policy.reads_panels:
            _refuse_panel(first, rest)
    # One value in many rows names the survey, not its items.
    is_key = first.form is Form.TEXT or folded(first.name).endswith("id")
    is_key &= not first.is_constant or len(table) < 3
    if is_called and is_key and first.repeats and not is_form:
        names = table.text(first.name)
        row = (names.is_not_null() & ~names.is_first_distinct()).arg_true()[0]
        raise InputError(
            f"{table.place(row, first.name)} repeats {names[row]!r}. To average the rows of one "
            f"item, add {option('id_col', first.name)}; to keep each row as an item, add "
            f"{settings.ignoring([first.name])}."
        )
    if len(others) == 1 and not is_form:
        return layout.naming("item", others[0].name, "it is the only column of names")
    return layout


def _is_prose(facts: Facts) -> bool:
    return sum(len(cell.split()) for cell in facts.sample) >= _SENTENCE * len(facts.sample)


def _is_called_name(facts: Facts) -> bool:
    """Whether this is the "Name" beside a "No.", or the "Staff ID" beside a name."""
    if headings.names_id(facts.name) or headings.names_id(facts.text):
        return facts.form in (Form.TEXT, Form.NUMBERS) and not facts.repeats
    return (
        headings.last_word(facts.text) == "name" and facts.form is Form.TEXT and not facts.repeats
    )


def _leads(first: Facts, rest: list[Facts]) -> bool:
    """Whether a first column of distinct cells stands apart from the answers beside it."""
    if first.form in (Form.TEXT, Form.EMPTY) or any(re.fullmatch(r"0\d+", c) for c in first.sample):
        return True
    if not rest or (first.table.has_header and first.series and first.series == rest[0].series):
        return False
    if _counts_upward(first):
        return True
    if first.form is not Form.NUMBERS:
        return all(each.form is not first.form for each in rest)
    if not len(values := first.wholes[0]) or headings.names_price(first.text):
        return False
    numbers = [each for each in rest if each.form is Form.NUMBERS]
    measured = sum(not _are_small(each) for each in numbers)
    answers = sum(each.form not in (Form.TEXT, Form.EMPTY) for each in rest)
    return bool(
        answers and 3 * measured <= answers and (not numbers or values[-1] > HIGHEST_RATING)
    )


def _are_small(facts: Facts) -> bool:
    wholes = (whole_number(cell) for cell in facts.sample if not is_no_answer(cell))
    return all(whole and abs(whole[0]) <= HIGHEST_RATING for whole in wholes)


def _holds_names(facts: Facts) -> bool:
    return headings.names_items(facts.name) or facts.form is Form.TEXT


def _counts_upward(facts: Facts) -> bool:
    """A list from which some rows were deleted still does. A few ratings could, once sorted."""
    if len(values := facts.wholes[0]) < len(facts):
        return False
    steps = np.diff(facts.numbers if len(values) <= HIGHEST_RATING else values)
    return bool((steps >= 1).all() and 2 * (steps == 1).sum() > len(steps) - (values[0] in (0, 1)))


def _refuse_long_table(table: Table, free: list[Facts], settings: Settings) -> None:
    """Two columns whose pairs occur once each, beside one answer, are items and criteria."""
    if len(free) > _LONG_COLUMNS or len(table) < ENOUGH:
        return
    answers = [
        each
        for each in free
        if each.form in (Form.NUMBERS, Form.WORDS) and 1 < len(each.sample) <= _MOST_LEVELS
    ]
    called = [each for each in answers if headings.names_answers(each.name)]
    if not answers or len(called or answers) > (1 if called else 2):
        return
    value = (called or answers)[-1]
    head = {each.name: each.cells.head(_LONG_ROWS) for each in free if each is not value}
    sizes = {name: cells.n_unique() for name, cells in head.items()}
    rows = min(len(table), _LONG_ROWS)

    def fit(pair: tuple[str, str]) -> float:
        """Two unrelated columns reach 0.41 at most."""
        pairs = pl.DataFrame([head[name] for name in pair]).n_unique()
        is_named = all(headings.names_items(name) or headings.names_criteria(name) for name in pair)
        filled = 1 if is_named and called else pairs / (sizes[pair[0]] * sizes[pair[1]])
        return pairs / rows * filled

    keys = [name for name, size in sizes.items() if 2 < size <= rows / 2]
    pair = max(combinations(keys, 2), key=fit, default=None)
    if pair is None or fit(pair) < (0.45 if called else 0.9):
        return
    texts = {each.name for each in free if each.form is Form.TEXT}
    item, criterion = sorted(
        pair, key=lambda name: (headings.names_criteria(name), name not in texts, -sizes[name])
    )
    levels: Counter[int] = Counter()
    for cell, count in value.sample.items():
        if whole := whole_number(cell):
            levels[whole[0]] += count
    codes = {} if settings.codes or settings.scale else apparent_codes(levels)
    more = (
        f" Its answers look like codes: also say what they mean, such as {option('codes', codes)}."
    )
    raise InputError(
        f"{table.title} seems to have a row for each answer, not for each item. Add "
        f"{option('id_col', item)} {option('criterion_col', criterion)} "
        f"{option('value_col', value.name)}.{more if codes else ''} If each row is an item, name "
        f"its criteria with {option('use')}."
    )


def _refuse_panel(first: Facts, rest: list[Facts]) -> None:
    """Two columns of names whose pairs occur once each are the items and their judges."""
    for other in (each for each in rest if first.form is each.form is Form.TEXT and each.repeats):
        pairs = pl.DataFrame([first.cells, other.cells]).n_unique()
        if pairs == len(first) >= 0.7 * first.cells.n_unique() * other.cells.n_unique():
            raise InputError(
                f"{first.table.title} seems to have a row for each item and judge. If so, add "
                f"{option('id_col', first.name)} {option('expert_col', other.name)}, or the other "
                f"way round. If each row is an item, name its criteria with {option('use')}."
            )


def _refuse_answers_as_header(layout: Layout, table: Table, columns: Columns) -> None:
    """Without a header, the first item would be lost to the criteria's names."""
    if layout.fields or not table.has_header or (layout.item and headings.names_items(layout.item)):
        return
    answers = [columns[n] for n in layout.free if columns[n].form not in (Form.EMPTY, Form.TEXT)]
    # A repeated name has its column's number after it.
    headers = [re.sub(r" \(\d+\)$", "", each.name) for each in answers]
    if len(headers) < 2 or (table.origin.name is None and all(map(str.isdigit, headers))):
        return
    if all(re.fullmatch(r"-?\d{1,9}(\.\d+)?", text) for text in headers):
        numbers = np.array(headers, dtype=np.float64)
        cells, steps = np.concatenate([each.numbers for each in answers]), np.diff(numbers)
        low, high = np.fmin.reduce(cells) / 2, np.fmax.reduce(cells) * 2
        is_series = (steps > 0).all() and (
            numbers[0] in (0, 1) or numbers[0] >= 1800 or steps[4:].size
        )
        is_data = low <= numbers.min() and numbers.max() <= high and not is_series
    else:
        seen = {cell for each in answers for cell in each.sample}
        is_data = all(text in seen or is_no_answer(text) for text in headers)
    if is_data:
        raise InputError(
            f"{table.title} starts with answers ({listed(headers, 3)}), not with a header. Add a "
            "first row that names the criteria."
        )


def _refuse_stray_parts(layout: Layout, table: Table, columns: Columns, settings: Settings) -> None:
    """A column of numbers that is left over beside degrees or counts may be one, misnamed."""
    if VALUE in (parts := next(iter(layout.fields.values()), {VALUE: ""})):
        return
    has_counts = headings.FOR in parts
    would_count = layout.criterion is None and settings.policy.needs_order

    def is_stray(facts: Facts) -> bool:
        if facts.form is not Form.NUMBERS or headings.names_id(facts.name):
            return False
        if would_count or headings.names_fact(facts.name):
            return would_count
        sizes = np.abs(facts.numbers)
        return has_counts or bool((sizes <= 1).sum() > (sizes > 1).sum())

    if strays := [name for name in layout.free if is_stray(columns[name])]:
        known = (
            "for, abstain, against and voters"
            if has_counts
            else "membership, abstinence, non_membership, each one's _phase, and radius"
        )
        raise InputError(
            f"{table.title}: the numbers in {listed(strays)} do not fit the rest. Leave them "
            f"out with {settings.ignoring(strays)}, or correct the header: the parts of a "
            f"judgement are {known}."
        )
