"""How the Data page's widgets change the recipe: each edit is applied to the recipe as it is by then."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mmhc_core.data.recipe import Column, Recipe
from pages.panels.controls import bound
from pages.state.inputs import Change

Choices = Callable[[Any, Column], dict[str, Any]]  # from a widget's value and the column so far


@dataclass(frozen=True)
class Editor:
    recipe: Recipe  # as drawn
    change: Change

    def apply(self, what: str, edit: Callable[[Recipe], Recipe]) -> None:
        self.change(what, lambda now: now.with_recipe(edit))

    def apply_to(self, source: str, choices: Callable[[Column], dict[str, Any]]) -> None:
        self.apply(
            f"the change to the column {source}",
            lambda now: now.changed(source, **choices(now.column(source))),
        )

    def control(
        self,
        widget: Callable[..., object],
        label: str,
        source: str,
        name: str,
        value: Any,
        choices: Choices | None = None,
        **options: Any,
    ) -> None:
        """A widget that sets the field `name` of one column, or else the fields in `choices`."""

        def put(new: Any) -> None:
            self.apply_to(source, lambda column: choices(new, column) if choices else {name: new})

        widget(label, **options, **bound(f"column-{name}-{source}", value, put))
