"""MMHC as the paper states it, with none of the engine's shortcuts. Variables are numbers here."""

import math
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations, permutations

import networkx as nx
import numpy as np

from mmhc_core.engine.counts import SCALE
from mmhc_core.stats.chi2 import log_tail
from mmhc_core.stats.qnml import regret

TIE = 2e-8


def log_mean(logs):
    return np.logaddexp.reduce(logs) - math.log(len(logs))


class Literal:
    def __init__(self, data, settings, knowledge, order):
        self.data, self.settings, self.knowledge, self.order = data, settings, knowledge, list(order)
        self.columns = data.codes.tolist()
        self.required = frozenset(tuple(data.numbers(arc)) for arc in knowledge.require)
        self.table, self.family = cache(self.table), cache(self.family)
        self.association = cache(self.association)

    def table(self, *variables):
        return Counter(zip(*(self.columns[v] for v in variables), strict=True)) or {(): self.data.rows}

    def cells(self, *variables):
        return math.prod(len(self.data.levels[v]) for v in variables)

    def n_log_n(self, *variables):
        """In the engine's fixed point, so that exact ties fall the same way."""
        counts = np.array(list(self.table(*sorted(variables)).values()), float)
        return int(np.rint(counts * np.log(counts) * SCALE).astype(np.int64).sum())

    def g2(self, x, y, given):
        total = self.n_log_n
        half = total(x, y, *given) + total(*given) - total(x, *given) - total(y, *given)
        rows, columns = (Counter(cell[1:] for cell in self.table(v, *given)) for v in (x, y))
        return 2 * half / SCALE, sum((rows[z] - 1) * (columns[z] - 1) for z in rows)

    def largest_g2(self, x, y, given):
        """In each stratum, twice the smaller of the two entropies."""

        def entropies(v):
            found = Counter({z: n * math.log(n) for z, n in self.table(*given).items()})
            for cell, n in self.table(v, *given).items():
                found[cell[1:]] -= n * math.log(n)
            return found

        of_x, of_y = entropies(x), entropies(y)
        return 2 * sum(min(of_x[z], of_y[z]) for z in of_x)

    def association(self, x, y, given):
        """(−ln p, G²): zero when independent, infinite when skipped."""
        if given and self.data.rows < self.settings.rows_per_cell * self.cells(x, y, *given):
            return math.inf, 0
        statistic, dof = self.g2(x, y, given)
        if given and not dof:
            return math.inf, 0
        log_p = log_tail(statistic, dof)
        if log_p < math.log(self.settings.significance):
            return -log_p, statistic
        can_tell = not dof or (
            dof <= self.data.rows and log_tail(0.75 * self.largest_g2(x, y, given), dof) < math.log(0.05)
        )
        return (0, 0) if can_tell else (math.inf, 0)

    def min_association(self, target, variable, pool):
        limit = self.settings.max_conditioning
        sizes = range((len(pool) if limit is None else limit) + 1)
        return min(self.association(target, variable, z) for k in sizes for z in combinations(pool, k))

    def candidates(self, target):
        fixed = [v for v in self.order if {(v, target), (target, v)} & self.required]
        barred = [v for v in self.order if self.knowledge.forbids_link(*self.data.named([v, target]))]
        cpc, live = list(fixed), [v for v in self.order if v not in (target, *fixed, *barred)]
        undecided = [v for v in live if self.association(target, v, ())[0] == math.inf]
        live = [v for v in live if v not in undecided]
        while True:
            weakest = {v: self.min_association(target, v, cpc) for v in live}
            live = [v for v in live if weakest[v][0] > 0]
            if not live:
                break
            cpc.append(max(live, key=weakest.get))
            live.remove(cpc[-1])
        for member in cpc[len(fixed) :]:
            if self.min_association(target, member, [v for v in cpc if v != member])[0] == 0:
                cpc.remove(member)
        return cpc + undecided

    def allowed(self):
        pairs = permutations(self.order, 2)
        if not self.settings.mmpc:
            return set(pairs)
        sets = {target: self.candidates(target) for target in self.order}
        rule = {"and": all, "or": any, "none": lambda votes: votes[0]}[self.settings.symmetry]
        return {(a, b) for a, b in pairs if rule([a in sets[b], b in sets[a]])}

    def usable(self, allowed):
        """Where the test cannot tell, a link must gain on its own, by ln(the number of such links)."""
        open_ = [arc for arc in allowed if not {arc, arc[::-1]} & self.required]
        doubtful = [arc for arc in open_ if self.settings.mmpc and self.association(*arc, ())[0] == math.inf]
        return allowed - {
            (a, b)
            for a, b in doubtful
            if self.family(b, (a,)) - self.family(b, ()) <= math.log(len(doubtful) / 2) + TIE
        }

    def bdmix(self, child, parents):
        r, rows, joint = self.cells(child), self.data.rows, self.table(*parents, child)
        table = defaultdict(lambda: np.zeros(r))
        for cell, n in joint.items():
            table[cell[:-1]][cell[-1]] = n
        shares = (sum(table.values()) + 0.5) / (rows + r / 2)

        def evidence(row, prior):
            cells = (math.lgamma(a + n) - math.lgamma(a) for a, n in zip(prior, row, strict=True) if n)
            return math.fsum(cells) + math.lgamma(prior.sum()) - math.lgamma(prior.sum() + row.sum())

        def whole(prior):
            return math.fsum(evidence(row, prior) for row in table.values())

        def centred(weight):
            worth = sum(row.sum() * (weight + 1) / (row.sum() + weight) for row in table.values())
            return whole(weight * shares) - (r - 1) / 2 * math.log(1 + worth)

        def pooled(i, prior):
            groups = defaultdict(list)
            for given, row in table.items():
                groups[given[:i] + given[i + 1 :]].append(row)
            return math.fsum(
                log_mean([evidence(sum(group), prior), sum(evidence(row, prior) for row in group)])
                for group in groups.values()
            )

        even = [np.full(r, weight / r) for weight in (0.1, 1)]
        score = log_mean([*map(whole, even), *map(centred, (1, 8, 64))])
        if len(parents) < 2 or self.cells(*parents, child) > min(256, rows):
            return score
        return log_mean([score, log_mean([pooled(i, prior) for i in range(len(parents)) for prior in even])])

    def family(self, child, parents):
        joint, margin = self.table(*parents, child), self.table(*parents)
        q, r, ess, rows = self.cells(*parents), self.cells(child), self.settings.ess, self.data.rows
        if self.settings.score == "bdeu":
            terms = [math.lgamma(ess / q) - math.lgamma(ess / q + n) for n in margin.values()]
            terms += [math.lgamma(ess / (q * r) + n) - math.lgamma(ess / (q * r)) for n in joint.values()]
        elif self.settings.score == "bdmix":
            terms = [self.bdmix(child, parents)]
        else:
            terms = [n * math.log(n / margin[cell[:-1]]) for cell, n in joint.items()]
            bic = self.settings.score == "bic"
            terms += [-q * (r - 1) / 2 * math.log(rows) if bic else regret(rows, q) - regret(rows, q * r)]
        return math.fsum(terms) - self.settings.penalty(len(self.order)) * len(parents)

    def score(self, arcs):
        return math.fsum(self.family(v, tuple(sorted(a for a, b in arcs if b == v))) for v in self.order)

    def is_legal(self, arcs):
        limit = self.knowledge.max_parents
        return (
            self.required <= arcs
            and not any(self.knowledge.forbids(*self.data.named(arc)) for arc in arcs)
            and (limit is None or max(Counter(b for _, b in arcs).values(), default=0) <= limit)
            and nx.is_directed_acyclic_graph(nx.DiGraph(list(arcs)))
        )

    def moves(self, arcs, allowed):
        """The graph that each (kind, parent, child) leads to, in the order that breaks ties."""
        pairs = [(a, b) for b in self.order for a in self.order if (a, b) in allowed]
        return {
            **{(0, a, b): arcs | {(a, b)} for a, b in pairs if not {(a, b), (b, a)} & arcs},
            **{(1, a, b): arcs - {(a, b)} for a, b in pairs if (a, b) in arcs},
            **{(2, a, b): arcs ^ {(a, b), (b, a)} for a, b in pairs if (a, b) in arcs and (b, a) in allowed},
        }

    def search(self, allowed):
        """The moves made and the best graph."""
        arcs = best = self.required
        made, earlier, stale, patience = [], [], 0, self.settings.patience
        while not patience or stale < patience:
            tabu, graphs = earlier[::-1][: self.settings.tabu], self.moves(arcs, allowed)
            scores = {move: self.score(graph) for move, graph in graphs.items() if graph not in tabu}
            ranked = sorted(scores, key=scores.get, reverse=True)
            top = next((scores[move] for move in ranked if self.is_legal(graphs[move])), None)
            if top is None or (not patience and top <= self.score(best) + TIE):
                break
            made.append(next(m for m in scores if abs(scores[m] - top) <= TIE and self.is_legal(graphs[m])))
            earlier.append(arcs)
            arcs = graphs[made[-1]]
            best, stale = (arcs, 0) if top > self.score(best) + TIE else (best, stale + 1)
        return made, best
