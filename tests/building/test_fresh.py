"""What is committed in release/, notebooks/ and autograded/ is what source/ makes today."""

import base64
import io
import json
import shutil

import numpy as np
import pytest
from lessons.helpers import ROOT, run
from PIL import Image

GENERATED = ("release/*/*", "notebooks/*", "autograded/made-up-*/*/*")


def files(root):
    found = (path for pattern in GENERATED for path in root.glob(pattern))
    return sorted(str(path.relative_to(root)) for path in found if not path.name.startswith("."))


def content(path):
    """A notebook without its pictures, and the pictures, blurred: fonts differ between systems."""
    notebook, pictures = json.loads(path.read_bytes()), []
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            if png := output.get("data", {}).pop("image/png", None):
                picture = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")
                pictures.append(np.asarray(picture.resize((40, 20), Image.Resampling.BOX), float))
    return notebook, pictures


@pytest.fixture(scope="module")
def rebuilt(tmp_path_factory):
    root = tmp_path_factory.mktemp("rebuilt")
    for name in ("source", "notebooks"):
        shutil.copytree(ROOT / name, root / name)
    shutil.copy(ROOT / "nbgrader_config.py", root)
    run("descentlab", "build", "--sample", cwd=root)
    return root


def test_no_generated_file_is_missing_or_left_over(rebuilt):
    assert files(ROOT) == files(rebuilt)


@pytest.mark.parametrize("name", files(ROOT))
def test_a_generated_file_is_fresh(rebuilt, name):
    (committed, old_pictures), (fresh, new_pictures) = content(ROOT / name), content(rebuilt / name)
    assert committed == fresh, "stale: run `make build`"
    for old, new in zip(old_pictures, new_pictures, strict=True):
        assert np.abs(old - new).mean() < 1, "a picture is stale: run `make build`"
