"""What was done to a table as a whole, in words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from mmhc_core import words
from mmhc_core.data.cells import written
from mmhc_core.data.copies import copies_in
from mmhc_core.data.dataset import Dataset
from mmhc_core.data.recipe import ColumnReport, Origin

ROWS_PER_CELL = 5  # the usual rule for trusting a table of counts
MOST_COPIES = 5


def column_notes(reports: Sequence[ColumnReport]) -> Iterator[str]:
    left_out, binned = defaultdict(list), defaultdict(list)
    for report in reports:
        if not report.included:
            left_out[report.reason].append(report.name)
        elif report.binned:
            binned[len(report.cuts) + 1].append(report.name)
    for reason, names in sorted(left_out.items()):
        yield f"Left out {words.listing(names, 12)}: {reason}."
    for bins, names in sorted(binned.items()):
        yield f"Cut {words.listing(names, 12)} into {words.count(bins, 'bin')}."


def missing_notes(origin: Origin, absent: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """The values that were read as missing by choice, given by source those of them that do not occur."""
    groups = defaultdict(list)
    for report in origin.columns if origin.recipe.columns else ():
        codes = map(written, origin.recipe.column(report.source).missing)
        found = [code for code in codes if code not in absent.get(report.source, ())]
        if report.included and found:
            groups[words.listing(found)].append(report.name)
    for codes_said, names in groups.items():
        yield f"Read {codes_said} as missing in {words.listing(names, 12)}."


def data_notes(data: Dataset) -> Iterator[str]:
    if data.gaps:
        yield (
            f"{words.count(data.gaps, 'missing cell')} ({words.number(100 * data.gaps / data.codes.size)}%) "
            "are filled from the network. This assumes that values are missing at random."
        )
    groups = copies_in(data)
    for group in groups[:MOST_COPIES]:
        yield (
            f"{words.listing(data.named(group))} are one-to-one copies of each other. They are kept, but the "
            "data cannot tell their roles apart: consider keeping only one."
        )
    if len(groups) > MOST_COPIES:
        yield f"There are {words.count(len(groups), 'group')} of one-to-one copies in all."
    yield from _few_rows(data)


def _few_rows(data: Dataset) -> Iterator[str]:
    """Warn unless the rows fill the table of the widest pair, and that of a typical pair given a third."""
    sizes = sorted(
        len(levels) for levels, kind in zip(data.levels, data.kinds, strict=True) if kind == "category"
    )
    if len(sizes) < 2:
        return
    needed = ROWS_PER_CELL * max(sizes[-1] * sizes[-2], sizes[len(sizes) // 2] ** min(len(sizes), 3))
    if data.rows < needed:
        yield (
            f"Too few rows: variables with this many levels call for about {needed:,}, and there are "
            f"{data.rows:,}. Real links may be missed. Use fewer bins, merge levels or add rows."
        )
