#!/usr/bin/env bash
# Gradescope runs this once, to build the autograder's image.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")

# Where the kernel cannot confine students' code, it runs as `nobody`, who must be able to read Python.
umask 022
chmod a+rx "$root"

# The default image's Python is too old for descentlab, and Gradescope's own harness depends on it.
# So uv makes a separate environment, and fetches a Python for it if the image has none that fits.
if ! command -v uv > /dev/null; then
    python3 -m pip --version || { apt-get update && apt-get install -y python3-pip; }
    python3 -m pip install --target "$root/tools" uv
    PATH="$root/tools/bin:$PATH"
fi
export UV_PYTHON_INSTALL_DIR="$root/python"
uv venv --clear --no-project --python "$(cat "$root/source/python-version")" "$root/venv"
python="$root/venv/bin/python"
uv pip install --python "$python" --requirement "$root/source/requirements.txt"

# descentlab itself comes from this zip.
packages=$("$python" -c "import sysconfig; print(sysconfig.get_path('purelib'))")
cp -R "$root/source/code/." "$packages"

# Fail here, and not on a student's work, unless the solutions get every automatic point.
"$python" -I -m descentlab_course.gradescope.run "$root" --try-solutions
