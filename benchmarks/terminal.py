"""A program in a real pseudo-terminal: keys go in, and what it draws is timed."""

import os
import pty
import select
import subprocess
import sys
import time
from pathlib import Path

TAXOTUI = (sys.executable, "-m", "taxotui")


def peak_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


class Terminal:
    def __init__(self, *command: object) -> None:
        self._terminal, its_end = pty.openpty()
        environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "120", "LINES": "40"}
        self.process = subprocess.Popen(
            list(map(str, command)), stdin=its_end, stdout=its_end, stderr=its_end, env=environment
        )
        os.close(its_end)
        self.drawn = b""

    def type(self, keys: str, *awaited: str) -> list[float]:
        """Reads on until each of the texts has been drawn, in order, and says after how many seconds."""
        started, seen, seconds = time.perf_counter(), b"", []
        os.write(self._terminal, keys.encode())
        for text in map(str.encode, awaited):
            while text not in seen:
                more = self._read(120)
                assert more, (text, seen[-2000:])
                seen += more
            seen = seen.partition(text)[2]
            seconds.append(time.perf_counter() - started)
        return seconds

    def press(self, keys: str, quiet: float = 0.04) -> float:
        """The seconds until the last byte that is drawn before a pause. Zero if nothing is drawn."""
        started = last = time.perf_counter()
        os.write(self._terminal, keys.encode())
        while self._read(max(quiet, 0.3 * (last == started))):
            last = time.perf_counter()
        return last - started

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._terminal)

    def _read(self, patience: float) -> bytes:
        more = (
            os.read(self._terminal, 1 << 16) if select.select([self._terminal], [], [], patience)[0] else b""
        )
        self.drawn = (self.drawn + more)[-(1 << 16) :]
        return more
