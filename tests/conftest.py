"""Keep the tests away from the Jupyter settings, kernels and caches of whoever runs them."""

import os
import sys

import pytest

# As in the descentlab command: an optional import of jsonschema's that takes over a second.
sys.modules.setdefault("rfc3987_syntax", None)


@pytest.fixture(scope="session", autouse=True)
def private_jupyter(tmp_path_factory):
    home = tmp_path_factory.mktemp("jupyter")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
            patch.setenv(name, str(home / name.lower()))
        patch.setenv("PATH", os.environ["PATH"])  # opening a course changes it
        yield
