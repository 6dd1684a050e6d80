"""The one error that the data package raises."""


class DataError(ValueError):
    """The data cannot be given as asked. The message says why, and what to do."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback through code that is not at fault."""
        return str(self).splitlines()
