"""Installs into $KORUN_LAYER the requirements that this folder's manifests name and those in $KORUN_BEFORE do not.

It takes only named wheels from the user's own index, so no code that a candidate chose runs while there is a network.
"""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

BY_NAME = re.compile(r"[A-Za-z0-9][^@/:]*")


def requirements(folder: Path) -> "set[str]":
    lines: list[object] = []
    for file in [*folder.glob("requirements*.txt"), *folder.glob("requirements/*.txt")]:
        lines += [re.sub(r"(^|\s)(#|--hash|\\$).*", "", line) for line in file.read_text("utf-8-sig").splitlines()]
    if (folder / "pyproject.toml").exists():
        toml = importlib.import_module("tomllib" if sys.version_info >= (3, 11) else "pip._vendor.tomli")
        document = toml.loads((folder / "pyproject.toml").read_text("utf-8-sig"))
        project = document.get("project", {})
        lines += project.get("dependencies", [])
        for groups in (project.get("optional-dependencies", {}), document.get("dependency-groups", {})):
            lines += [line for group in groups.values() for line in group]
    return {line.strip() for line in lines if isinstance(line, str) and BY_NAME.fullmatch(line.strip())}


def main() -> int:
    layer = os.environ["KORUN_LAYER"]
    if os.path.isdir(os.environ["KORUN_INSTALLED"]):
        shutil.copytree(os.environ["KORUN_INSTALLED"], layer, dirs_exist_ok=True)
    added = sorted(requirements(Path()) - requirements(Path(os.environ["KORUN_BEFORE"])))
    if not added:
        return 0
    pip = [sys.executable, "-m", "pip"] if importlib.util.find_spec("pip") else ["uv", "pip"]
    return subprocess.call([*pip, "install", "--upgrade", "--only-binary", ":all:", "--target", layer, *added])


if __name__ == "__main__":
    sys.exit(main())
