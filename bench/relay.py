"""A lane that is played by someone outside the run, such as a model, through a folder.

Each prompt appears there as NAME.md, and begins with the folder to work in. The lane ends once NAME.done exists.
"""

import contextlib
import threading
import time
from pathlib import Path
from typing import Any

ASK = """
name=$(cat /proc/sys/kernel/random/uuid)
touch "$KORUN_PROMPT_FILE.$1.$name"
until [ -e "$0/$name.done" ]; do sleep 1; done
"""


def relay_lane(lane: str, folder: Path, home: Path) -> dict[str, Any]:
    """The lane's settings. `home` is that of the korun which runs it."""

    def pass_on_prompts() -> None:
        while True:
            time.sleep(1)
            # A slot may be emptied at any moment.
            with contextlib.suppress(OSError):
                for mark in home.glob(f".local/state/korun/*/slots/*/exchange/prompt.md.{lane}.*"):
                    prompt = mark.with_name("prompt.md").read_text()
                    request = folder / f"{mark.suffix[1:]}.md"
                    request.write_text(f"The current folder is {mark.parents[1] / 'files'}\n\n{prompt}")
                    mark.unlink()

    folder.mkdir(parents=True, exist_ok=True)
    threading.Thread(target=pass_on_prompts, daemon=True).start()
    return {"command": ["sh", "-c", ASK, str(folder), lane], "read": [str(folder)]}
