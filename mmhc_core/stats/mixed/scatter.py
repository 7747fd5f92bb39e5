"""One variable against another, with others held fixed, as the regressions see them."""

import numpy as np
import pandas as pd

from mmhc_core.stats.cells import occurring
from mmhc_core.stats.mixed.columns import INDICATOR, entries, magnitudes
from mmhc_core.stats.mixed.design import design_of
from mmhc_core.stats.mixed.roles import tables_of
from mmhc_core.stats.mixed.stack import CURVES, STRAIGHT, STRAIGHT_END
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.worked import Scatter

FITTED, SHOWN, ON_LINE = 20_000, 1_000, 60  # the most rows


def _spread_over(total: int, most: int) -> np.ndarray:
    return np.linspace(0, total - 1, min(total, most)).round().astype(np.intp)


class Drawing:
    def __init__(self, sample: Sample) -> None:
        self.data, self.design = tables_of(sample).data, sample.shared(design_of)
        self.rows = _spread_over(self.data.rows, FITTED)

    def _terms(self, variable: int, curves: int) -> list[np.ndarray]:
        span, columns = self.design.spans[variable], self.design.columns
        chosen = [*range(span[STRAIGHT], span[STRAIGHT_END]), *range(span[CURVES], span[CURVES] + curves)]
        unit = columns.unit if self.design.numeric[variable] else 1
        return [entries(columns, np.array([c]), 0, self.data.rows)[0, self.rows] / unit for c in chosen]

    def _axis(self, variable: int) -> tuple[np.ndarray, str]:
        """A number in its own units or as normal scores; for a category, whether it is at one level."""
        name, terms = self.data.names[variable], self._terms(variable, 0)
        if not terms:
            return np.zeros(len(self.rows)), name
        if not self.design.numeric[variable]:
            level = self.design.columns.form[self.design.spans[variable, STRAIGHT]] - INDICATOR
            return terms[0], f"{name} = {self.data.levels[variable][level]}"
        if not self.design.keeps_values(variable):
            return terms[0], f"{name} (normal score)"
        values = magnitudes(self.data, variable) + (self.data.kinds[variable] == "ordered")
        return np.nan_to_num(values[self.rows], nan=np.nanmean(values)), name

    def _held(self, given: dict[int, int], by_cell: bool) -> np.ndarray:
        celled = [v for v in given if by_cell and not self.design.numeric[v]]
        cells = occurring(self.data.codes[celled][:, self.rows], [256] * len(celled), len(self.rows))[0]
        terms = [term for v, curves in given.items() if v not in celled for term in self._terms(v, curves)]
        return np.column_stack([pd.get_dummies(cells).to_numpy(float), *terms])

    def scatter(
        self, response: int, predictor: int, curves: int, given: dict[int, int], by_cell: bool, title: str
    ) -> Scatter:
        """`given` maps each variable that is held fixed to its number of curves.

        For a line, both axes lose what the given variables predict. Otherwise only the response does.
        """
        (y, y_label), (x, x_label) = self._axis(response), self._axis(predictor)
        held, levels = (
            self._held(given, by_cell),
            () if self.design.numeric[predictor] else self.data.levels[predictor],
        )
        if levels:
            x, x_label = self.data.codes[predictor, self.rows].astype(float), self.data.names[predictor]
        if levels or curves:
            own = np.column_stack([np.zeros(len(y)), *self._terms(predictor, curves)])
        else:
            x = x - held @ np.linalg.lstsq(held, x)[0] + x.mean()
            own = x[:, None]
        both = np.hstack([own, held])
        weights = np.linalg.lstsq(both, y)[0]
        fitted = own @ weights[: own.shape[1]]
        fitted += y.mean() - fitted.mean()
        points = pd.DataFrame({"x": x, "y": fitted + y - both @ weights}).iloc[_spread_over(len(y), SHOWN)]
        places, first = np.unique(x, return_index=True)
        line = pd.DataFrame({"x": places, "y": fitted[first]}).iloc[
            _spread_over(len(places), len(levels) or ON_LINE)
        ]
        return Scatter(title, x_label, y_label, points, line, levels)
