"""Shows that awkward input costs linear time and memory: each kind at 1.6 MB and at ten times that."""

import re
import time
from pathlib import Path

from common import PROGRAM, fetch, serving, show

# The text, and whether it is markup.
KINDS = {
    "ordinary prose": ("She looked it up in spite of him. ", False),
    "one enormous word": ("a", False),
    "one endless sentence": ("she gave it up in spite of the ", False),
    "one word repeated": ("up ", False),
    "combining marks": ("\u0301", False),
    "unspaced script": ("気をつけて", False),
    "deeply nested HTML": ("<div><b>of course ", True),
}
CAPPED = ["prlimit", "--data=3000000000", PROGRAM, "serve", "--store", "empty", "--listen", "127.0.0.1:PORT"]

if __name__ == "__main__":
    for name, (piece, is_markup) in KINDS.items():
        cells = []
        for size in (1_600_000, 16_000_000):
            body = {
                "text": "a" + piece * (size // len(piece.encode())),
                "markup": "html" if is_markup else None,
            }
            with serving([str(word) for word in CAPPED]) as (url, process, _):
                started = time.perf_counter()
                for path in ("segment", "predictability", "study"):
                    fetch(f"{url}/{path}", body)
                peak = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{process}/status").read_text())[0]
                cells.append(f"{time.perf_counter() - started:.2f} s, {int(peak) // 1000} MB")
        show(name, *cells)
