"""Compiles the files named, without running or writing anything, and prints each error as FILE:LINE: MESSAGE."""

import sys
from pathlib import Path


def compiles(path: Path) -> bool:
    try:
        compile(path.read_bytes(), str(path), "exec")
    except SyntaxError as error:
        print(f"{path}:{error.lineno or 1}: syntax error: {error.msg}")
        return False
    return True


results = [compiles(Path(name)) for name in sys.argv[1:] if Path(name).is_file()]
sys.exit(0 if all(results) else 1)
