import pytest

from descentlab.draw import picture


@pytest.fixture
def outputs(monkeypatch):
    """The images that `draw` hands to the notebook, as (data, metadata)."""
    shown = []

    def display(data, metadata, raw):
        if "image/png" in data:
            shown.append((data, metadata))

    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    monkeypatch.setattr(picture, "display", display)
    return shown
