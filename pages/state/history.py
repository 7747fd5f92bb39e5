"""The inputs that a study has had, for Undo and Redo."""

from dataclasses import dataclass

from pages.state.inputs import Inputs

MOST_STEPS, MOST_BYTES = 100, 500_000_000


@dataclass(frozen=True)
class Step:
    what: str  # the change that lies between these inputs and the present, such as "the change to Seed"
    inputs: Inputs


@dataclass(frozen=True)
class History:
    now: Inputs
    past: tuple[Step, ...] = ()  # the nearest comes last, here and in the future
    future: tuple[Step, ...] = ()

    def then(self, what: str, inputs: Inputs) -> "History":
        if inputs == self.now:
            return self
        past = [*self.past, Step(what, self.now)]
        # The last step is always kept, and so is the way back to the dataset before this one.
        way_back = [step for step in past if step.inputs.source.id != inputs.source.id][-1:]
        spare = [step for step in past[:-1] if step not in way_back]
        while spare and (len(past) > MOST_STEPS or _bytes(past) > MOST_BYTES):
            past.remove(spare.pop(0))
        return History(inputs, tuple(past))

    def undone(self) -> "History":
        if not self.past:
            return self
        step = self.past[-1]
        return History(step.inputs, self.past[:-1], (*self.future, Step(step.what, self.now)))

    def redone(self) -> "History":
        mirrored = History(self.now, self.future, self.past).undone()
        return History(mirrored.now, mirrored.future, mirrored.past)

    @property
    def source_ids(self) -> set[str]:
        return {self.now.source.id, *(step.inputs.source.id for step in self.past + self.future)}


def _bytes(steps: list[Step]) -> int:
    """Roughly what these steps keep in memory: their prepared cells, and eight bytes for each cell read."""
    tables = {step.inputs.table for step in steps}
    read = {table.source: table.data.origin.table.size for table in tables if table.data.origin}
    arrays = (each for table in tables for each in (table.data.codes, *table.data.values) if each is not None)
    return sum({each.ctypes.data: each.nbytes for each in arrays}.values()) + 8 * sum(read.values())
