"""How many requests and bytes a worker holds for its callers."""

from dataclasses import dataclass


@dataclass(slots=True)
class Budget:
    """The bytes are bodies, unsent replies, and what connections have read but not yet parsed."""

    most_bytes: int
    bytes: int = 0
    requests: int = 0

    def is_spent(self, own_bytes: int) -> bool:
        """A caller that holds all of the bytes may go on, or it could never be served."""
        return self.bytes > max(self.most_bytes, own_bytes)
