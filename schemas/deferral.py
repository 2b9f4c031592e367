"""Fields that are decoded when they are first used.

Until then the object is of a subclass in which those fields are properties. The first use fills
them all and makes it a plain object, so nothing is slower afterwards. Comparing, pickling and
`dataclasses.replace` count as uses, and `copy.copy` does not.
"""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Decoder = TypeVar("Decoder", bound=Callable[[], Sequence[Any]])


class Deferral(Generic[Item, Decoder]):
    """Some fields of a dataclass with slots. A decoder gives their values, in order.

    A decoder must not refer to its item, since the commands hardly ever collect cycles.
    """

    def __init__(self, kind: type[Item], *names: str) -> None:
        self.names = names
        self._kind = kind
        self._holder = vars(kind)[names[0]]  # The first field's slot holds the decoder.
        self._slots = [vars(kind)[name] for name in vars(kind)["__slots__"]]
        members: dict[str, Any] = {
            "__slots__": (),
            "__new__": lambda _, *fields, **named: kind(*fields, **named),
            "__eq__": lambda item, other: self._decoded(item) == other,
            "__reduce_ex__": lambda item, protocol: self._decoded(item).__reduce_ex__(protocol),
            "__copy__": lambda item: self._copy(item),
        }
        members |= {name: self._property(name) for name in names}
        self._deferred: Any = type(kind.__name__, (kind,), members)

    def defer(self, item: Item, decoder: Decoder) -> None:
        self._holder.__set__(item, decoder)
        item.__class__ = self._deferred

    def decoder_of(self, item: Item) -> Decoder | None:
        """Gives None once the fields have been used."""
        return self._holder.__get__(item) if type(item) is self._deferred else None

    def _decoded(self, item: Item) -> Item:
        values = self._holder.__get__(item)()
        item.__class__ = self._kind
        for name, value in zip(self.names, values, strict=True):
            setattr(item, name, value)
        return item

    def _property(self, name: str) -> property:
        return property(
            lambda item: getattr(self._decoded(item), name),
            lambda item, value: setattr(self._decoded(item), name, value),
        )

    def _copy(self, item: Item) -> Item:
        twin = object.__new__(self._deferred)
        for slot in self._slots:
            slot.__set__(twin, slot.__get__(item))
        return twin
