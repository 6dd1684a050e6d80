"""Who is running the notebook."""

import os


def being_graded() -> bool:
    """Whether nbgrader is running the notebook, so that nobody will see a picture."""
    return bool(os.environ.get("NBGRADER_EXECUTION"))


def in_jupyterlab() -> bool:
    """Whether a Jupyter server started this kernel for an open notebook."""
    return bool(os.environ.get("JPY_SESSION_NAME"))
