"""Turning one attempt into the files that go in its folder."""

import hashlib
import io
import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from pathvalidate import sanitize_filename

from descentlab_course.errors import CourseError
from descentlab_course.grading.submission import TIMESTAMP
from descentlab_course.platforms.archive import ATTEMPT, Entry, Limits, is_clutter, zip_entries
from descentlab_course.platforms.downloads import Attempt
from descentlab_course.platforms.names import folded

DEEPEST = 8
Files = dict[PurePosixPath, bytes]


@dataclass
class Contents:
    files: Files = field(default_factory=dict)  # to be graded
    extras: Files = field(default_factory=dict)  # to be kept aside: receipts, zips as they came
    left_out: list[tuple[str, str]] = field(default_factory=list)  # each file, and why
    renamed: bool = False


def unpack(attempt: Attempt, notebooks: list[str], other_notebooks: set[str]) -> Contents:
    """`notebooks` are the file names of this lesson; `other_notebooks` those of the rest."""
    contents = Contents()
    sent = [(PurePosixPath(u.name), u.entry) for u in attempt.uploads if u.name]
    for upload in attempt.uploads:
        if not upload.name:
            _add(contents.extras, PurePosixPath("receipt.txt"), upload.entry.read())

    # Beside a notebook, a zip is one of its support files. Alone, it holds the work.
    found: list[tuple[PurePosixPath, str, bytes]] = []
    has_notebook = any(_is_notebook(path) for path, _ in sent)
    room = ATTEMPT
    for path, entry in sent:
        content = entry.read()
        if path.suffix.lower() == ".zip" and not has_notebook:
            try:
                inside = zip_entries(io.BytesIO(content), "It", room)
                unzipped = [_unzipped(entry, member) for member in inside]
            except CourseError as error:
                contents.left_out.append((str(entry.path), f"kept, but not unzipped. {error}"))
            else:
                found += [item for item in unzipped if not is_clutter(item[0])]
                room = Limits(room.files - len(inside), room.size - sum(m.size for m in inside))
                _add(contents.extras, PurePosixPath(path.name), content)
                continue
        found.append((path, str(entry.path), content))

    loose = {str(entry.path) for _, entry in sent}
    home = _home([path for path, _, _ in found], notebooks, other_notebooks)
    for path, origin, content in found:
        if not path.is_relative_to(home) or path == home:
            reason = "outside the notebook's folder"
        elif folded(path.relative_to(home).parts[0]) == TIMESTAMP:
            reason = "only the platform says when work was handed in"
        else:
            _add(contents.files, path.relative_to(home), content)
            continue
        contents.left_out.append((origin, f"kept aside: {reason}"))
        if origin in loose:  # the rest are in a zip that is kept whole
            _add(contents.extras, path, content)
    contents.renamed = _restore_names(contents.files, notebooks, other_notebooks)
    return contents


def digest(files: Files) -> str:
    summary = hashlib.sha256()
    for path, content in sorted(files.items()):
        summary.update(
            str(path).encode("utf-8", "replace") + b"\0" + hashlib.sha256(content).digest()
        )
    return summary.hexdigest()[:16]


def _unzipped(archive: Entry, member: Entry) -> tuple[PurePosixPath, str, bytes]:
    return member.path, f"{archive.path}/{member.path}", member.read()


def _is_notebook(path: PurePosixPath) -> bool:
    return path.suffix.lower() == ".ipynb"


def _home(paths: list[PurePosixPath], notebooks: list[str], others: set[str]) -> PurePosixPath:
    """The deepest folder that holds every notebook which may be this lesson's."""
    candidates = [path for path in paths if _is_notebook(path) and path.name not in others]
    named = [path for path in candidates if any(n[:-6] in str(path) for n in notebooks)]
    candidates = named or candidates
    if not candidates:
        return PurePosixPath()
    return next(up for up in candidates[0].parents if all(up in c.parents for c in candidates))


def _add(files: Files, path: PurePosixPath, content: bytes) -> None:
    """Add a file under a name that is legal everywhere, and that no disk confuses with another."""
    parts = [_legal(part) for part in path.parts[-DEEPEST:]]
    taken = {folded(str(other)) for other in files}
    for depth in range(1, len(parts)):
        while folded("/".join(parts[:depth])) in taken:  # a file has this folder's name
            parts[depth - 1] += "_"
    wanted = path = PurePosixPath(*parts)
    copy = 1
    while (name := folded(str(path))) in taken or any(t.startswith(name + "/") for t in taken):
        copy += 1
        path = wanted.with_stem(f"{wanted.stem} ({copy})")
    files[path] = content


def _legal(name: str) -> str:
    stem, suffix = PurePosixPath(name).stem, PurePosixPath(name).suffix[:12]
    short = stem.encode("utf-8")[:100].decode("utf-8", "ignore") + suffix
    legal = str(sanitize_filename(short, replacement_text="_", platform="universal"))
    return re.sub(r"^\.|^$", "_", legal)  # hidden names are ours


def _restore_names(files: Files, notebooks: list[str], others: set[str]) -> bool:
    """Give back the name that nbgrader looks for, where there is no doubt which file is meant."""
    renamed = False
    for wanted in map(PurePosixPath, notebooks):
        spare = [p for p in files if _is_notebook(p) and p.name not in {*notebooks, *others}]
        if len(notebooks) > 1:
            copy = re.compile(rf"{re.escape(wanted.stem)}(-\d+| ?\(\d+\))?", re.IGNORECASE)
            spare = [path for path in spare if copy.fullmatch(path.stem)]
        in_use = any(path.parts[0] == wanted.name or path.name == wanted.name for path in files)
        if len(spare) == 1 and not in_use:
            files[wanted] = files.pop(spare[0])
            renamed = True
    return renamed
