"""Run an outside program, and pass on its own words if it fails."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from crc_model.errors import CrcError


class ToolError(CrcError):
    def __init__(self, tool: str, status: int, log: str) -> None:
        super().__init__(f"{tool} failed with status {status}:\n{log[-2000:].strip()}")
        self.log = log


def run(tool: str, command: Sequence[str], folder: Path) -> str:
    """All that the command printed."""
    done = subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode:
        raise ToolError(tool, done.returncode, done.stdout)
    return done.stdout
