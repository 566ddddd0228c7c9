"""Run an outside program, and pass on its own words if it fails."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from crc_model.errors import CrcError


class ToolError(CrcError):
    def __init__(self, tool: str, status: int, log: str) -> None:
        super().__init__(f"{tool} failed with status {status}:\n{log[-2000:].strip()}")
        self.log = log


def run(tool: str, command: Sequence[str], folder: Path) -> str:
    """All that the command printed."""
    with subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            log, _ = process.communicate()
        except BaseException:
            process.kill()
            if os.name == "posix":  # Verilator starts make and compilers of its own
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            raise
    if process.returncode:
        raise ToolError(tool, process.returncode, log)
    return log
