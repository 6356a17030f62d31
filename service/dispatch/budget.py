"""What a worker holds for its callers: bodies, unsent replies, and bytes not yet parsed."""

from dataclasses import dataclass

_SMALL = 2**14


@dataclass(slots=True)
class Budget:
    most_bytes: int
    bytes: int = 0
    requests: int = 0


@dataclass(slots=True)
class Share:
    """One request's or one connection's bytes."""

    budget: Budget
    bytes: int = 0

    def hold(self, size: int) -> None:
        self.budget.bytes += size - self.bytes
        self.bytes = size

    def is_refused(self, size: int) -> bool:
        """Small work never is. Nor is a share that is alone, or it could never be served."""
        return size > _SMALL and self.budget.bytes > max(self.budget.most_bytes, self.bytes)
