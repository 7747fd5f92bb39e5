"""What MMPC's tests and the symmetry check made of one pair."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from mmhc_core import words
from mmhc_core.structure.facts import Finding
from mmhc_core.structure.sentences import adding, sentence
from mmhc_core.structure.steps import Step
from mmhc_core.structure.verdict import Verdict

MAX_RETESTS = 300  # for one end of a pair, on up to RETEST_ROWS rows; fewer on longer tables
RETEST_ROWS = 5_000


def _condition(finding: Finding) -> str:
    return f"with {words.listing(finding.given, 32)} held fixed" if finding.given else "on their own"


class MmpcVerdict(Verdict):
    REASONS: ClassVar = {
        "independent": "MMPC",
        "separated": "MMPC",
        "asymmetric": "symmetry",
        "one-way candidate": "symmetry",
    }

    @cached_property
    def _decisions(self) -> dict[str, Step | None]:
        """Each end's last decision on the other, None if screened out. Empty if knowledge settled it."""
        pair = self.pair
        ways = () if pair.required or pair.forbidden else pair.both_ways
        return {end: self.stage.steps_of(end).last_on(pair.problem.data.number(other)) for end, other in ways}

    @cached_property
    def _rejecters(self) -> list[str]:
        """The ends that left the other out of their candidate sets, the smaller separating set first."""
        sizes = {t: len(d.given) if d else 0 for t, d in self._decisions.items() if not d or d.kind != "join"}
        return sorted(sizes, key=sizes.__getitem__)

    @property
    def _is_undecided(self) -> bool:
        return any(step and step.undecided for step in self._decisions.values())

    @cached_property
    def reason(self) -> str | None:
        if len(self._rejecters) == 2:
            return "separated" if self._decisions[self._rejecters[0]] else "independent"
        by_rule = {"and": "asymmetric", "none": "one-way candidate"}
        return by_rule.get(self.pair.problem.settings.symmetry) if self._rejecters else None

    def _recorded(self, target: str) -> Finding:
        step, problem, other = self._decisions[target], self.pair.problem, self.pair.other(target)
        verdict = "independent" if target in self._rejecters else "dependent"
        if step and step.test:
            return Finding(target, other, step.given, step.test, verdict)
        alone = problem.association(*self.pair.both_ways[0])
        return Finding(target, other, (), alone, "cannot tell" if self._is_undecided else verdict)

    @cached_property
    def _separations(self) -> list[Finding]:
        return [self._recorded(target) for target in self._rejecters]

    @cached_property
    def _weakest(self) -> tuple[Finding, bool]:
        """For a pair that both ends kept: the test with the largest p, and whether that is of all tried.

        The log holds the weakest test of the forward phase. Those of the backward phase are made again,
        unless a hub makes them too many.
        """
        most = MAX_RETESTS * RETEST_ROWS // max(self.pair.problem.data.rows, RETEST_ROWS)
        found, later = [self._recorded(target) for target in self._decisions], []
        for target, other in self.pair.both_ways:
            later += (retests := self.stage.replay(target).backward(other, most + 1))
            if len(retests) > most:
                return max(found, key=lambda finding: finding.weakness[0]), False
        return max(found + later, key=lambda finding: finding.weakness[0]), True

    def finding(self) -> Finding | None:
        return self._separations[0] if self._rejecters else self._weakest[0] if self._decisions else None

    def separating_set(self) -> tuple[str, ...] | None:
        return self._separations[0].given if self.reason not in (None, "one-way candidate") else None

    def step(self) -> Step:
        if len(self._rejecters) == 1:
            ways = self.pair.both_ways
            return next(step for step in self.stage.symmetry_steps if (step.target, *step.variables) in ways)
        return self._decisions[self._rejecters[0]] or self.stage.steps_of(self._rejecters[0])[0]

    def headline(self) -> str:
        given = words.listing(self._separations[0].given, 32)
        findings = {
            "independent": "the rows show no clear association between them",
            "separated": f"with {given} held fixed, no clear association is left",
            "asymmetric": "the evidence for a direct link is mixed",
        }
        return (
            f"{self.pair.state}: {findings[self.reason]}." if self.reason in findings else super().headline()
        )

    def sentence(self) -> str:
        if self.reason == "asymmetric":
            return f"Both must choose each other (symmetry check): {self._disagreement()}."
        if self.reason == "one-way candidate":
            return sentence(adding(self.pair, self.pair.options[0]))
        term = "separated" if self.reason == "separated" else "independent outright"
        return (
            f"MMPC's test gave {self._separations[0].test}, which is not below the significance level "
            f"{self.pair.problem.significance:g} ({term})."
        )

    def caveat(self) -> str:
        if not self._is_undecided:
            return ""
        return (
            "MMPC's test cannot tell whether they are associated, having too few rows for their levels; such "
            "a link is used only if it clearly raises the score on its own."
        )

    def _disagreement(self) -> str:
        found = self._separations[0]
        return (
            f"{found.variable} kept {found.target} as a candidate, but {found.target} let {found.variable} "
            f"go, finding no clear association {_condition(found)} ({found.test})"
        )

    def evidence(self, decided: bool) -> Iterator[str]:
        if not self._decisions:
            yield "MMPC did not test the pair, since knowledge had settled it."
        elif self._is_undecided:
            yield f"The test ({self._weakest[0].test}) could have missed even a strong dependence."
        elif not self._rejecters:
            found, complete = self._weakest
            yield (
                "Each kept the other as a candidate (MMPC). The weakest of their tests "
                f"{'' if complete else 'in the forward phase '}was {_condition(found)} ({found.test})."
            )
        elif len(self._rejecters) == 2:
            for found in self._separations[decided : 2 if self.reason == "separated" else 1]:
                yield (
                    f"MMPC left {found.variable} out of the candidates of {found.target}, finding no clear "
                    f"association {_condition(found)} ({found.test})."
                )
        else:
            yield from self._one_sided(told=decided and self.reason == "asymmetric")

    def _one_sided(self, told: bool) -> Iterator[str]:
        rule, (rejecter,) = self.pair.problem.settings.symmetry, self._rejecters
        effect = {
            "and": "cut the link",
            "or": "kept the link open to the search",
            "none": f"left only {rejecter} → {self.pair.other(rejecter)} open to the search",
        }
        if not told:
            yield f"In MMPC, {self._disagreement()}."
        yield f'The symmetry rule "{rule}" {effect[rule]}.'
