"""The tables under the graph: the outcome's probabilities, and all that a query moved."""

import numpy as np
import pandas as pd
import streamlit as st

from mmhc_core import words
from mmhc_core.model.effects import bounds
from mmhc_core.model.fit import probability_table
from mmhc_core.model.network import Network
from mmhc_core.model.statement import described
from pages.panels.controls import table
from pages.panels.query.beliefs import Beliefs
from pages.panels.text import md
from pages.state.selections import Query
from pages.state.view import View

TABLE_ROWS = 2000


def percents(frame: pd.DataFrame, rows: int) -> None:
    """A table whose fractions are probabilities."""
    shares, shown = list(frame.select_dtypes("float")), frame.copy()
    shown[shares] *= 100
    table(shown, rows, column_config=dict.fromkeys(shares, st.column_config.NumberColumn(format="%.1f%%")))


def probabilities(view: View, network: Network, name: str) -> None:
    st.subheader(f"Probability table of {md(name)}", anchor=False)
    run, parents, counted = view.run, network.parents[name], name in (network.counts or ())
    rows = view.memo(("probabilities", name), lambda: probability_table(network, name))
    unseen, total = rows.iloc[:, -1].sum() if counted else 0, len(rows)
    if total > TABLE_ROWS:
        rows = rows.nlargest(TABLE_ROWS, rows.columns[-2 if counted else -1])
    percents(rows.reset_index(drop=not parents), 12)
    given = f"for each combination of {md(words.listing(parents))}" if parents else "which has no parents"
    if name in network.tables:
        source = f"They are the counts n, smoothed with α = {words.number(run.settings.ess)}."
    else:
        model = "logistic model" if name not in network.cuts else "regression" if parents else "distribution"
        source = f"They come from its {model}, which uses the numbers themselves; the ranges only sum it up. "
        source += "n counts the rows." if counted else "Of so many combinations, only likely ones are listed."
    st.caption(
        f"The probabilities P of {md(name)}, {given}. {source}"
        + " A row with a gap counts as the network expects it to." * bool(run.data.gaps and counted)
        + f" Shown: the {TABLE_ROWS:,} commonest of {total:,} combinations." * (total > TABLE_ROWS)
    )
    if unseen:
        instead = "given equal chances" if name in network.tables else "predicted from the other rows"
        st.warning(f"Never seen in the data, and so {instead}: {unseen:,} of {total:,} combinations.")


def changes(found: Beliefs, query: Query) -> None:
    """Every variable's levels, before and now, with the variables that moved most first."""
    free = [name for name in found.now if name not in query.fixed]
    now = {name: bounds(found.now[name], len(found.before[name])) for name in free}
    free.sort(key=lambda name: -np.abs(now[name] - found.before[name].to_numpy()).max().round(9))
    rows = [
        (name, level, before, *ends)
        for name in free
        for (level, before), ends in zip(found.before[name].items(), now[name].T, strict=True)
    ]
    frame = pd.DataFrame(rows, columns=["Variable", "Level", "Before", "Now, at least", "Now, at most"])
    if frame["Now, at least"].equals(frame["Now, at most"]):
        frame = frame.drop(columns="Now, at most").rename(columns={"Now, at least": "Now"})
    if tallies := found.rows:
        frame["In the rows"] = [
            tallies[name].figure(level).value if name in tallies else np.nan for name, level, *_ in rows
        ]
    st.subheader("What moved", anchor=False)
    if query.baseline:
        st.caption(f"By the intervention, among cases where {md(described(dict(query.baseline)))}.")
    if found.contradicted:
        st.caption(
            f"The rows differ from the network beyond chance in {md(words.listing(found.contradicted))}."
        )
    percents(frame, 12)
