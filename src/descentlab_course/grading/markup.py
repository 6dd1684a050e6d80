"""Keeps students' markup from running. Formgrader shows a notebook with no sanitising at all."""

import re
from typing import Any

import nh3
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from descentlab_course.grading.notebooks import valid_text

LONGEST_MARKDOWN = 20_000  # to check; a longer cell is shown as plain text
LONGEST_TEXT = 30_000
PICTURES = ("image/png", "image/jpeg", "image/gif")
BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")
TAGS = """a b blockquote br center code dd del details div dl dt em font h[1-6] hr i img kbd li mark
    ol p pre s small span strong sub summary sup table tbody td th thead tr u ul"""
ATTRIBUTE = r"""(?:
    (?:alt|title|class|id|align|color|width|height|start|colspan|rowspan|src)="[^"<>]*"
    | href="(?:https?://|mailto:|\#)[^"<>]*"
    | style="text-align:\ ?\w+;?"
)"""
HARMLESS_TAG = re.compile(rf"</?(?:{'|'.join(TAGS.split())})(?:\ {ATTRIBUTE})*\ ?/?>", re.VERBOSE)


def safe_markdown(source: str, attachments: dict[str, Any] | None = None) -> str:
    """The text as it is if it renders harmlessly, and otherwise the same text in a code block."""
    if not re.search(r"[<\[]|```|~~~", source):
        return source
    if len(source) <= LONGEST_MARKDOWN:
        renderer = IPythonRenderer(escape=False, attachments=attachments or {})
        try:
            if "<" not in HARMLESS_TAG.sub("", MarkdownWithMath(renderer=renderer).render(source)):
                return source
        except Exception:
            pass  # what cannot be rendered here would break Formgrader's page too
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", source)), default=0))
    return f"{fence}\n{source}\n{fence}"


def safe_attachments(attachments: dict[str, Any]) -> dict[str, Any]:
    bundles = {valid_text(name): _pictures(bundle) for name, bundle in attachments.items()}
    return {name: bundle for name, bundle in bundles.items() if bundle}


def safe_outputs(outputs: list[Any], count: int) -> list[dict[str, Any]]:
    """Outputs rebuilt from known fields, since the student's process could have sent anything."""
    safe: list[dict[str, Any]] = []
    for output in outputs[:1000]:
        match output:
            case {"output_type": "stream", "name": "stdout" | "stderr" as name, "text": str(text)}:
                safe.append({"output_type": "stream", "name": name, "text": _text(text)})
            case {"ename": str(name), "evalue": str(value), "traceback": list(lines)}:
                safe.append(error_output(name, value, [str(line) for line in lines[-40:]]))
            case {"output_type": "display_data" | "execute_result" as kind, "data": dict(data)}:
                extra = {"execution_count": count} if kind == "execute_result" else {}
                safe.append({"output_type": kind, "data": _bundle(data), "metadata": {}, **extra})
    return safe


def error_output(name: str, value: str, lines: list[str]) -> dict[str, Any]:
    return {
        "output_type": "error",
        "ename": _text(name),
        "evalue": _text(value),
        "traceback": [_text(line) for line in lines],
    }


def _bundle(data: dict[str, Any]) -> dict[str, str]:
    """No JavaScript and no widgets. SVG stays, as it is shown in an <img>, where nothing runs."""
    bundle = {"text/plain": "(not shown)"} | _pictures(data)
    for mime, value in data.items():
        if not isinstance(value, str):
            continue
        if mime in ("text/plain", "text/latex"):
            bundle[mime] = _text(value)
        elif mime == "image/svg+xml":
            bundle[mime] = valid_text(value)
        elif mime == "text/markdown":
            bundle[mime] = safe_markdown(_text(value))
        elif mime == "text/html":
            bundle[mime] = nh3.clean(_text(value), url_relative="deny")
    return bundle


def _pictures(bundle: Any) -> dict[str, str]:
    pictures = {}
    for mime in PICTURES if isinstance(bundle, dict) else ():
        value = bundle.get(mime)
        value = "".join(map(str, value)) if isinstance(value, list) else value
        if isinstance(value, str) and BASE64.fullmatch(value):
            pictures[mime] = value
    return pictures


def _text(text: str) -> str:
    """Without memory addresses, which differ from run to run."""
    return re.sub(r" at 0x[0-9a-f]{6,}", "", valid_text(text[:LONGEST_TEXT]))
