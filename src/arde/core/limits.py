"""The sizes past which input is refused."""

MAX_REVIEW_CHARS = 2_000_000
MAX_LINE_CHARS = 20_000_000
MAX_JSON_DEPTH = 64
MAX_UNPACKED_BYTES = 500_000_000  # of a workbook, or a .gz or .zip file
MAX_WORKBOOK_CELLS = 30_000_000
