"""An IPython shell that collects outputs as a notebook would hold them."""

import base64
import io
import json
import re
import sys
import traceback
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

TEXT_LIMIT = 20_000  # characters printed by one cell
RICH_LIMIT = 4 * 2**20  # bytes of pictures and tables in one cell
CUT = "\n... output cut short ...\n"
TEST_FILE = "<test>"


class Outputs:
    """What one step has shown so far."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.items: list[dict[str, Any]] = []
        self.text_left, self.rich_left = TEXT_LIMIT, RICH_LIMIT
        self.error = ""  # the kind of exception
        self.hindered = ""  # what the code lacked that is not the student's to supply

    def write(self, name: str, text: str) -> None:
        if self.text_left < 0 or not text:
            return
        left, self.text_left = self.text_left, self.text_left - len(text)
        text = text if self.text_left >= 0 else text[:left] + CUT
        if self.items and self.items[-1].get("name") == name:
            self.items[-1]["text"] += text
        else:
            self.items.append({"output_type": "stream", "name": name, "text": text})

    def show(self, kind: str, bundle: dict[str, Any]) -> None:
        data = {
            mime: base64.b64encode(value).decode() if isinstance(value, bytes) else value
            for mime, value in bundle.items()
            if isinstance(value, str | bytes)
        }
        if self.rich_left >= 0:
            self.rich_left -= len(json.dumps(data)) + 100
            if self.rich_left < 0:
                data = {"text/plain": CUT}
            self.items.append({"output_type": kind, "data": data})

    def fail(self, error: BaseException) -> None:
        """A plain traceback through the notebook's cells, with no paths of this machine."""
        try:
            value = str(error)[:3000]
        except Exception:
            value = ""
        self.error = type(error).__name__
        if isinstance(error, OSError | ImportError):
            self.hindered = f"{self.error}: {value}"
        lines = [
            f"Cell {number[1]}, line {frame.lineno}: {(frame.line or '')[:200]}"
            for frame in traceback.extract_tb(error.__traceback__, limit=30)
            if (number := re.match(r"<ipython-input-(\d+)", frame.filename))
        ]
        lines.append(f"{self.error}: {value}")
        self.items.append(
            {"output_type": "error", "ename": self.error, "evalue": value, "traceback": lines}
        )


OUTPUTS = Outputs()


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str) -> None:
        self.name = name

    def write(self, text: str) -> int:
        if self.name == "stderr" and sys._getframe(1).f_code.co_filename == TEST_FILE:
            OUTPUTS.error = "stderr"  # a test's own complaint fails it; a student's warning not
        OUTPUTS.write(self.name, text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2  # the null device

    def close(self) -> None:
        """Stay open for the cells that follow."""


class Publisher(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *args: Any, **kwargs: Any) -> None:
        OUTPUTS.show("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        OUTPUTS.items.clear()
        OUTPUTS.text_left, OUTPUTS.rich_left = TEXT_LIMIT, RICH_LIMIT


class Hook(DisplayHook):
    def write_output_prompt(self) -> None:
        """The notebook has its own."""

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        OUTPUTS.show("execute_result", format_dict)

    def finish_displayhook(self) -> None:
        self._is_active = False


class Shell(InteractiveShell):
    may_start_programs = False

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        OUTPUTS.fail((exc_tuple or sys.exc_info())[1] or RuntimeError())

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def enable_gui(self, gui: Any = None) -> None:
        """There is no window to run an event loop for."""

    def enable_matplotlib(self, gui: Any = None) -> Any:
        """`%matplotlib widget` and the like get still pictures."""
        return super().enable_matplotlib("inline")

    def ask_exit(self) -> None:
        """`exit()` must not end the grading."""

    def init_virtualenv(self) -> None:
        """The warm process already runs in the right environment."""

    def system(self, cmd: str) -> None:
        """A `!` line is skipped when confined, so that the rest of its cell still runs."""
        OUTPUTS.write("stdout", "".join(f"{line}\n" for line in self.getoutput(cmd, depth=1)))

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        if self.may_start_programs:
            return super().getoutput(cmd, split, depth + 1)
        OUTPUTS.hindered = "a shell command, which confined grading skips"
        OUTPUTS.write("stderr", "Shell commands do not run during grading.\n")
        return SList() if split else ""


def make_shell() -> Shell:
    config = Config()
    config.HistoryManager.enabled = False  # it would start a thread and write to a file
    config.InteractiveShell.colors = "nocolor"
    shell: Shell = Shell.instance(
        config=config, displayhook_class=Hook, display_pub_class=Publisher
    )
    return shell
