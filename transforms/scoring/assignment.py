"""The heaviest one-to-one matching in a sparse bipartite graph.

corefud-scorer aligns mentions with SciPy's `linear_sum_assignment` on a dense matrix. Where two
alignments weigh the same, as two zeros on one owner often do, its scores depend on which of them
SciPy happens to return. This is the same method (shortest augmenting paths) and settles ties the
same way, but it visits only the non-zero cells, so it needs neither the matrix nor SciPy.
"""

from collections.abc import Iterable, Mapping, Sequence
from heapq import heappop, heappush
from math import inf

Weights = Sequence[Mapping[int, float]]

_FREE = -1


def best_matching(weights: Weights, columns: int) -> list[tuple[int, int]]:
    """The (row, column) pairs of greatest total weight; `weights[row][column]` is positive."""
    if len(weights) <= columns:
        return _Solver(weights, columns).solve()
    transposed: list[dict[int, float]] = [{} for _ in range(columns)]
    for row, cells in enumerate(weights):
        for column, weight in cells.items():
            transposed[column][row] = weight
    return sorted((row, column) for column, row in _Solver(transposed, len(weights)).solve())


def best_total(weights: Weights, columns: int) -> float:
    """The weight of the best matching."""
    # Where no two rows like the same column best, each has its own, and nothing need be searched.
    liked = [max(cells, key=cells.__getitem__) for cells in weights if cells]
    if len(set(liked)) == len(liked):
        return sum([max(cells.values()) for cells in weights if cells])
    return sum(weights[row][column] for row, column in best_matching(weights, columns))


class _ScanOrder:
    """Where each column stands in the list that a dense search would scan, which decides ties.

    The list starts as all columns in reverse. A visited column's place goes to the last one.
    """

    def __init__(self, columns: int) -> None:
        self._top = self._last = columns - 1
        self._column_at: dict[int, int] = {}
        self.moved: dict[int, int] = {}

    def place(self, column: int) -> int:
        return self.moved.get(column, self._top - column)

    def remove(self, column: int) -> int:
        """Takes a column out, and returns the one that now has its place."""
        place = self.place(column)
        last = self._column_at.get(self._last, self._top - self._last)
        self._last -= 1
        self._column_at[place] = last
        self.moved[last] = place
        return last


class _Solver:
    """Gives every row a column, at cost `-weight`. There are no more rows than columns."""

    def __init__(self, weights: Weights, columns: int) -> None:
        self._weights = weights
        self._row_price = [0.0] * len(weights)
        self._column_price = [0.0] * columns
        self._column_of = [_FREE] * len(weights)
        self._row_of = [_FREE] * columns
        self._first_free = 0
        # Rounding can leave a price a hair above 0. Even an empty cell of that column is then
        # cheaper than a free column, and a dense search passes through it.
        self._overpriced: dict[int, float] = {}

    def solve(self) -> list[tuple[int, int]]:
        row_of, column_price = self._row_of, self._column_price
        for row in range(len(self._weights)):
            while row_of[self._first_free] != _FREE:
                self._first_free += 1
            # Most rows want a column that is still free, and need no search.
            cost, taken, choice = 0.0, False, self._first_free
            for column, weight in self._cells(row):
                offer = (-weight - column_price[column], row_of[column] != _FREE, column)
                if offer < (cost, taken, choice):
                    cost, taken, choice = offer
            if taken:
                self._augment(row)
            else:
                self._row_price[row], self._column_of[row], row_of[choice] = cost, choice, row
        return [pair for pair in enumerate(self._column_of) if pair[1] in self._weights[pair[0]]]

    def _cells(self, row: int) -> Iterable[tuple[int, float]]:
        cells = self._weights[row]
        return ({**self._overpriced, **cells} if self._overpriced else cells).items()

    def _augment(self, start: int) -> None:
        """Makes room for a row by shifting others along the cheapest path to a free column."""
        column, length, visited, came_from = self._search(start)
        self._row_price[start] += length
        for passed, distance in visited.items():
            self._row_price[self._row_of[passed]] += length - distance
            self._column_price[passed] -= length - distance
            if self._column_price[passed] > 0:
                self._overpriced[passed] = 0.0
            else:
                self._overpriced.pop(passed, None)
        while column != _FREE:
            row = self._row_of[column] = came_from[column]
            self._column_of[row], column = column, self._column_of[row]

    def _search(self, row: int) -> tuple[int, float, dict[int, float], dict[int, int]]:
        """Dijkstra's search: the free column reached, its distance, those passed, and the way."""
        row_of, column_price = self._row_of, self._column_price
        order = _ScanOrder(len(row_of))
        distances: dict[int, float] = {}
        visited: dict[int, float] = {}
        came_from: dict[int, int] = {}
        queue: list[tuple[float, bool, int, int]] = []

        def entry(column: int) -> tuple[float, bool, int, int]:
            # Among equals the last free column in the scan wins, or else the first taken one.
            taken, place = row_of[column] != _FREE, order.place(column)
            return distances[column], taken, place if taken else -place, column

        # An empty cell costs nothing, so every free column is at most `ceiling` away.
        length, ceiling, ceiling_row = 0.0, inf, row
        while True:
            price = self._row_price[row]
            for column, weight in self._cells(row):
                distance = length - weight - price - column_price[column]
                is_nearer = distance < ceiling and distance < distances.get(column, inf)
                if is_nearer and column not in visited:
                    distances[column], came_from[column] = distance, row
                    heappush(queue, entry(column))
            if length - price < ceiling:
                ceiling, ceiling_row = length - price, row
            while queue and (queue[0][3] in visited or queue[0] != entry(queue[0][3])):
                heappop(queue)
            if not queue or queue[0][0] >= ceiling:
                column = self._last_free(order)
                if distances.get(column) != ceiling:
                    came_from[column] = ceiling_row
                return column, ceiling, visited, came_from
            length, taken, _, column = heappop(queue)
            if not taken:
                return column, length, visited, came_from
            visited[column], row = length, row_of[column]
            shifted = order.remove(column)
            if shifted in distances and shifted not in visited:
                heappush(queue, entry(shifted))

    def _last_free(self, order: _ScanOrder) -> int:
        """The free column that stands last in the scan."""
        free = []
        for column in range(self._first_free, len(self._row_of)):
            if self._row_of[column] == _FREE:
                free.append(column)
                if column not in order.moved:
                    break
        return max(free, key=order.place)
