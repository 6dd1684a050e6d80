"""The one error that the data package raises."""

from descentlab.errors import CalmError


class DataError(CalmError, ValueError):
    """The data cannot be given as asked. The message says why, and what to do."""
