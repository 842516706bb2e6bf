"""A request that fails as a whole. Each API words it in its own way."""


class RefusalError(Exception):
    """`code` is a vendor's name for the fault, where the status alone does not give it."""

    def __init__(
        self,
        status: int,
        message: str,
        *,
        code: str | None = None,
        headers: dict[str, str] | None = None,
    ) -> None:
        self.status, self.code, self.headers = status, code, headers
        self.message = message.encode(errors="replace").decode()
