"""Values that take too long to work out while a page waits."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from meatnose.studio.state.jobs import describe_error

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Loaded(Generic[Value]):
    key: object
    value: Value | None
    trouble: str = ""


class Background(Generic[Value]):
    """Holds the latest value, and works out the next in a thread when its key changes."""

    def __init__(self) -> None:
        self._loaded: Loaded[Value] | None = None
        self._is_loading = False

    def get(self, key: object, load: Callable[[], Value]) -> Loaded[Value] | None:
        """This never waits. Until the new value is there it gives the one before, or None."""
        if not self._is_loading and not (self._loaded and self._loaded.key == key):
            self._is_loading = True
            threading.Thread(target=self._load, args=(key, load), daemon=True).start()
        return self._loaded

    def current(self, key: object, load: Callable[[], Value]) -> Loaded[Value] | None:
        """The same, but never a value of another key."""
        loaded = self.get(key, load)
        return loaded if loaded and loaded.key == key else None

    def _load(self, key: object, load: Callable[[], Value]) -> None:
        try:
            self._loaded = Loaded(key, load())
        except Exception as error:
            self._loaded = Loaded(key, None, describe_error(error))
        finally:
            self._is_loading = False
