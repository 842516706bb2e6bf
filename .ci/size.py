"""Check that a wheel stays clear of PyPI's limit of 100 MB for a file."""

import sys
from pathlib import Path

LIMIT = 95

wheel = Path(sys.argv[1])
megabytes = wheel.stat().st_size / 1e6
print(f"{wheel.name} is {megabytes:.1f} MB.")
if megabytes >= LIMIT:
    sys.exit(f"It must stay under {LIMIT} MB. Shrink what is in src/arde/bundled.")
