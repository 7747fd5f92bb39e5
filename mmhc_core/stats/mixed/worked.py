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
from mmhc_core.stats.mixed.linear_test import LinearTest
from mmhc_core.stats.mixed.mixed_score import MixedScore
from mmhc_core.stats.mixed.mixed_test import MixedTest
from mmhc_core.stats.mixed.scatter import Drawing
from mmhc_core.stats.mixed.stack import CURVES, CURVES_END, RANK
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.score import Scorer, score_of
from mmhc_core.stats.worked import Worked


def worked_test(sample: Sample, test: LinearTest | MixedTest, x: str, y: str, given: Sequence[str]) -> Worked:
    design, (target, other, *held) = sample.shared(design_of), sample.data.numbers([x, y, *given])
    run_tests(test, target, np.array(held, np.int64), np.array([other]))
    lines = test.lines if isinstance(test, MixedTest) else test
    now, dof, rows = lines.now, int(test.dof[0]), sample.data.rows
    if now.bent == target or (now.bent < 0 and not design.numeric[target]):
        target, other = other, target
    curves = (design.spans[:, CURVES_END] - design.spans[:, CURVES]).tolist()
    drawing, own = Drawing(sample), curves[other] * int(now.bent == other)
    plots = [drawing.scatter(target, other, own, {}, False, "As they are")]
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
    data, design = sample.data, sample.shared(design_of)
    variable, ordered = data.number(child), sorted(data.numbers(parents), key=design.spans[:, RANK].__getitem__)
    scores = [score_of(scorer, variable, ordered[:size]) for size in range(len(ordered) + 1)]
    if design.numeric[variable]:
        cell_score = scorer.record.numbers.record if isinstance(scorer.record, MixedScore) else None
        bends = dict(zip(ordered, (cell_score.lines if cell_score else scorer.record).bends.tolist(), strict=False))
        by_cell = bool(cell_score and cell_score.now.cells > 1)
        forms = [
            "a mean for each cell" if by_cell and not design.numeric[v] else _form(design.numeric[v], bends[v])
            for v in ordered
        ]
        drawing, title = Drawing(sample), "With the other parents held fixed" if len(parents) > 1 else "As they are"
        plots = tuple(
            drawing.scatter(variable, v, bends[v], {o: n for o, n in bends.items() if o != v}, by_cell, title)
            for v in ordered
        )
        formula = r"-\frac{n}{2}\left(\ln 2\pi s^2 + 1\right) - \frac{k}{2}\ln n - \text{extras}"
        caption = (
            f"For n rows and k parameters, where s² is the share of the variance of {child} that its parents "
            "leave. Curves and rating scales pay a little extra."
        )
    else:
        forms = [f"what {child} tells about it" if design.numeric[v] else "rows of the table" for v in ordered]
        drawing = Drawing(sample)
        plots = tuple(drawing.scatter(v, variable, 0, {}, False, "As they are") for v in ordered if design.numeric[v])
        formula = r"S(C \mid D) + \sum_i \left[S(X_i \mid C, D, X_{<i}) - S(X_i \mid D, X_{<i})\right]"
        caption = "The category C scores its table given its categories D. Each number X adds what C tells about X."
    table = {"Parent": ["(none)", *data.named(ordered)], "Enters as": ["", *forms], "Adds": np.diff(scores, prepend=0)}
    caption += " Each row is what one more parent adds, so the last column sums to the score."
    return Worked(pd.DataFrame(table), formula, caption, plots)


def _form(is_number: bool, curves: int) -> str:
    if not is_number:
        return "a shift for each level"
    return f"a curve of {curves + 1} terms" if curves else "a line"
