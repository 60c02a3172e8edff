"""What a server is started with."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class ServerSettings:
    """The limits hold for each worker process."""

    model: str = "default"
    lexicon: str | None = None  # For `model`.
    threads: int | None = None
    token: str | None = field(default=None, repr=False)
    max_characters: int = 100_000  # In all the texts of one request.
    max_batch: int = 1000
    max_requests: int = 256  # Being read, waiting or running.
    max_wait: float = 10.0  # Seconds for a body to arrive, and again for its work to start.

    @property
    def max_body(self) -> int:
        """Bytes. A character takes at most 12, escaped in JSON or in a form."""
        return 12 * self.max_characters + 16 * self.max_batch
