"""The URL of an example, which holds its sample, its choice of bins and its settings."""

from collections.abc import Mapping
from dataclasses import replace

from mmhc_core import words
from mmhc_core.analysis.sweep import BINS
from mmhc_core.data.recipe import Recipe
from mmhc_core.errors import InputError
from mmhc_core.examples import EXAMPLES
from mmhc_core.structure.settings import RULES, Settings
from pages.state.inputs import Inputs
from pages.state.sources import ROWS, SEED, Source
from pages.state.table import Table

FIRST_EXAMPLE = "asia"
OF_TABLE = ("numbers", "bins")


def address_of(inputs: Inputs) -> dict[str, str]:
    """Nothing, unless the dataset is an example."""
    source = inputs.source
    if not (example := source.example):
        return {}
    query = {name: str(value).lower() for name, value in inputs.settings.departures().items()}
    query |= {"rows": str(source.rows)} if source.rows != example.rows else {}
    query |= {"sample": str(source.seed)} if source.seed != example.seed else {}
    query |= {name: str(value) for name, value in inputs.table.recipe.choices().items() if name in OF_TABLE}
    return {"dataset": example.key, **query}


def inputs_at(query: Mapping[str, str]) -> Inputs:
    key = query.get("dataset", FIRST_EXAMPLE)
    if key not in EXAMPLES:
        raise InputError(words.unknown("example", key, EXAMPLES))
    source = Source.of_example(EXAMPLES[key])
    rows = ROWS.parse("rows", query.get("rows", str(source.rows)))
    seed = SEED.parse("sample", query.get("sample", str(source.seed)))
    settings = Settings(
        **{name: rule.parse(name, query[name]) for name, rule in RULES.items() if name in query}
    )
    bins = BINS.parse("bins", query["bins"]) if "bins" in query else None
    recipe = Recipe(bins=bins, numbers=query.get("numbers"))  # type: ignore[arg-type]
    return Inputs(Table.of(replace(source, rows=rows, seed=seed)).prepared(recipe), settings)
