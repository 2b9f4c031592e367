"""A column as its distinct values and a number a row, so that work is done once for each value."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

_MOST_COMBINATIONS = 1 << 20  # Up to here a table of all is quicker than sorting.


class Coded(NamedTuple):
    values: list[Any]
    codes: np.ndarray  # into those, by row

    @classmethod
    def of(cls, cells: Sequence[Any]) -> "Coded":
        """Numbers the values as they first appear."""
        numbers = _Numbers()
        codes = np.fromiter(map(numbers.__getitem__, cells), np.intp, len(cells))
        return cls(list(numbers), codes)

    @classmethod
    def together(cls, first: "Coded", *others: "Coded") -> "Coded":
        """Gives each row's values as a tuple, with only the combinations that occur."""
        columns = (first, *others)
        sizes = [len(each.values) or 1 for each in columns]
        keys = np.ravel_multi_index([each.codes for each in columns], sizes)
        if prod(sizes) > _MOST_COMBINATIONS:
            distinct, codes = np.unique(keys, return_inverse=True)
        else:
            occurs, numbers = np.zeros(prod(sizes), bool), np.empty(prod(sizes), np.intp)
            occurs[keys] = True
            distinct = np.flatnonzero(occurs)
            numbers[distinct] = np.arange(len(distinct))
            codes = numbers[keys]
        examples = np.empty(len(distinct), np.intp)
        examples[codes] = np.arange(len(codes))
        return cls(list(zip(*(each.at(examples).cells() for each in columns), strict=True)), codes)

    def array(self, dtype: DTypeLike = object) -> np.ndarray:
        return np.fromiter(self.values, dtype, len(self.values))[self.codes]

    def cells(self) -> list[Any]:
        return self.array().tolist()

    def at(self, rows: np.ndarray | slice) -> "Coded":
        return Coded(self.values, self.codes[rows])

    def map(self, function: Callable[[Any], Any]) -> "Coded":
        """Converts the values, some of which may then be equal."""
        return Coded(list(map(function, self.values)), self.codes)

    def where(self, test: Callable[[Any], object]) -> np.ndarray:
        return self.map(test).array(bool)


class _Numbers(dict[Any, int]):
    def __missing__(self, value: Any) -> int:
        number = self[value] = len(self)
        return number
