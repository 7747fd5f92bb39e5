"""A test or a family's score with numbers in it, opened down to its terms and its points.

Every figure in a table comes from the kernels. The pictures fit the same columns again, on some of the rows.
"""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.stats.independence import run_tests
from mmhc_core.stats.mixed.design import design_of
from mmhc_core.stats.mixed.linear_score import LinearScore
from mmhc_core.stats.mixed.linear_test import LinearTest
from mmhc_core.stats.mixed.mixed_score import MixedScore
from mmhc_core.stats.mixed.mixed_test import MixedTest
from mmhc_core.stats.mixed.scatter import Drawing
from mmhc_core.stats.mixed.stack import CURVES, CURVES_END, RANK
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.score import Scorer, score_of
from mmhc_core.stats.worked import Scatter, Worked

ALONE = "As they are"


def worked_test(sample: Sample, test: LinearTest | MixedTest, x: str, y: str, given: Sequence[str]) -> Worked:
    design, (target, other, *held) = sample.shared(design_of), sample.data.numbers([x, y, *given])
    run_tests(test, target, np.array(held, np.int64), np.array([other]))
    lines = test.lines if isinstance(test, MixedTest) else test
    now, dof, rows = lines.now, int(test.dof[0]), sample.data.rows
    if now.bent == target or (now.bent < 0 and not design.numeric[target]):
        target, other = other, target
    curves = (design.spans[:, CURVES_END] - design.spans[:, CURVES]).tolist()
    drawing, own = Drawing(sample), curves[other] * int(now.bent == other)
    plots = [drawing.scatter(target, other, own, {}, False, ALONE)]
    if given:
        fixed, title = {v: curves[v] for v in held}, f"With {words.listing(given)} held fixed"
        plots.append(drawing.scatter(target, other, own, fixed, bool(lines.stack.now.cells), title))
    steps = {
        "Rows": rows,
        "Terms held fixed, with the mean": rows - now.free,
        "m: rows left, less Bartlett's correction": now.corrected if dof else math.nan,
        "Λ: share of the variance that remains": now.share if dof else math.nan,
        "Degrees of freedom": dof,
        "G²": test.statistic[0],
    }
    response, predictor = sample.data.named([target, other])
    return Worked(
        pd.DataFrame({"Step": list(steps), "Value": np.array(list(steps.values()), float)}),
        r"G^2 = -m \ln \Lambda" + r", \quad \Lambda = 1 - r^2" * (dof == 1),
        f"{response} is predicted with and without {predictor}, which enters as "
        f"{_form(design.numeric[other], own)}. Λ is the unexplained variance with it, as a share of that "
        "without it; p is the χ² tail beyond G².",
        tuple(plots),
    )


def worked_family(sample: Sample, scorer: Scorer, child: str, parents: Sequence[str]) -> Worked:
    """`scorer` is new, and has no edge penalty."""
    data, design, variable = sample.data, sample.shared(design_of), sample.data.number(child)
    ordered = sorted(data.numbers(parents), key=lambda parent: design.spans[parent, RANK])
    scores = [score_of(scorer, variable, ordered[:size]) for size in range(len(ordered) + 1)]
    if design.numeric[variable]:
        forms, plots = _latest_regression(Drawing(sample), scorer.record, variable, ordered)
        formula = r"-\frac{n}{2}\left(\ln 2\pi s^2 + 1\right) - \frac{k}{2}\ln n + \text{adjustments}"
        caption = (
            f"For n rows and k parameters, where s² is the share of the variance of {child} that its parents "
            "leave. The adjustments are for curves, bands and rating scales, and are 0 without them."
        )
    else:
        numbers = [v for v in ordered if design.numeric[v]]
        forms = [f"what {child} tells about it" if v in numbers else "rows of the table" for v in ordered]
        plots = tuple(Drawing(sample).scatter(v, variable, 0, {}, False, ALONE) for v in numbers)
        formula = r"S(C \mid D) + \sum_i \left[S(X_i \mid C, D, X_{<i}) - S(X_i \mid D, X_{<i})\right]"
        caption = (
            "The category C scores its table given its categories D. Each number X adds what C tells about "
            "X, up to a limit."
        )
    table = pd.DataFrame({"Parent": ["(none)", *data.named(ordered)], "Enters as": ["", *forms]})
    caption += " Each row is what one more parent adds, so the last column sums to the score."
    return Worked(table.assign(Adds=np.diff(scores, prepend=0)), formula, caption, plots)


def _latest_regression(
    drawing: Drawing, score: LinearScore | MixedScore, child: int, parents: list[int]
) -> tuple[list[str], tuple[Scatter, ...]]:
    """How each parent entered the family that was scored last, in words and as a picture."""
    by_cell = isinstance(score, MixedScore) and score.numbers.record.now.cells > 1
    lines = score.numbers.record.lines if isinstance(score, MixedScore) else score
    bends, numeric = dict(zip(parents, lines.bends.tolist(), strict=False)), drawing.design.numeric
    forms = [
        "a mean for each cell" if by_cell and not numeric[v] else _form(numeric[v], bends[v]) for v in parents
    ]
    title = "With the other parents held fixed" if len(parents) > 1 else ALONE
    return forms, tuple(
        drawing.scatter(child, v, bends[v], {o: bends[o] for o in parents if o != v}, by_cell, title)
        for v in parents
    )


def _form(is_number: bool, curves: int) -> str:
    if not is_number:
        return "a shift for each level"
    return f"a curve of {curves + 1} terms" if curves else "a line"
