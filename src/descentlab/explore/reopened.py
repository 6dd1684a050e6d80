"""What a notebook saved from JupyterLab shows of an explorer once its kernel has gone.

In a trusted notebook JupyterLab prefers a widget to a picture, even a widget that it can no longer
find, and shows an error in its place. So a second output holds a style sheet that covers the error
with the still picture. It also holds the description, for which exported HTML has no other place.
"""

import html
import io
from base64 import b64decode
from string import Template
from typing import Any

from PIL import Image

from descentlab.explore.still import DENSITY

# The pause lets a live widget load without the still flashing up first.
_HTML = Template("""<style>
.jp-OutputArea-child:has(.dl-explorer) + :has(#$name) { display: none; }
@keyframes dl-pause { from { visibility: hidden; } }
.jp-OutputArea-child:has(+ * #$name) > .jp-OutputArea-output:not(:has(*)) {
  font-size: 0;
  animation: dl-pause 1s step-end;
  &::before {
    content: "Run this cell to bring the sliders back.";
    font-size: var(--jp-ui-font-size1);
  }
  &::after {
    content: ""; display: block; max-width: ${width}px; aspect-ratio: $width / $height;
    background: url(data:image/png;base64,$png) 0 0 / 100% no-repeat;
  }
}
</style><details id="$name"><summary>The picture in words</summary>$description</details>""")


def companion(name: str, output: dict[str, Any]) -> dict[str, str]:
    """The output to show straight after an explorer's own. `name` is unique to the explorer."""
    png = output["image/png"]
    width, height = (pixels // DENSITY for pixels in Image.open(io.BytesIO(b64decode(png))).size)
    # Without the span, JupyterLab would take what lies between two dollar signs for maths.
    words = html.escape(output["text/plain"]).replace("$", "<span>$</span>")
    page = _HTML.substitute(name=name, png=png, width=width, height=height, description=words)
    return {"text/html": page, "text/plain": ""}
