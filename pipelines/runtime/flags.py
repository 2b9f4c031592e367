"""A parser in which no flag's value is lost: a repeated flag either adds or is refused."""

import argparse
from typing import Any


class _StoreOnce(argparse.Action):
    """Takes the place of `store`, which keeps only the last value. Lists add up."""

    def __call__(self, parser: Any, namespace: Any, value: Any, flag: str | None = None) -> None:
        given = parser.given
        if self.dest in given and isinstance(value, list):
            value = given[self.dest] + [each for each in value if each not in given[self.dest]]
        elif given.get(self.dest, value) != value:
            parser.error(f"{flag} was given twice, and takes one value")
        given[self.dest] = value
        setattr(namespace, self.dest, value)


class Parser(argparse.ArgumentParser):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.given: dict[str, Any] = {}
        for name in (None, "store"):
            self.register("action", name, _StoreOnce)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:  # type: ignore[override]
        self.given = {}
        return super().parse_known_args(args, namespace)
