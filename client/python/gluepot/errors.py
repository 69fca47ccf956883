class GluepotError(Exception):
    """The server did not start, or refused a call. `code` is then the name of Glue's exception."""

    def __init__(self, message: str, code: str = "", hint: str = "") -> None:
        super().__init__(" ".join(part for part in (code and f"{code}:", message, hint) if part))
        self.code = code
        self.hint = hint
