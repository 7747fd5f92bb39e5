"""A published work, as a methods paragraph cites it."""

from dataclasses import dataclass

UAI = "Proceedings of the {} Conference on Uncertainty in Artificial Intelligence, {}."


@dataclass(frozen=True)
class Citation:
    short: str  # in the text: "Meek, 1995"
    full: str  # in the list of references

    def __str__(self) -> str:
        return self.short
