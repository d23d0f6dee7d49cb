"""Reads a live file as it was after each of its blocks, with only the cells that they refer to.

usage: block_prefixes.py FILE"""

import struct
import subprocess
import sys
from pathlib import Path

# From runtime/image/layout.h, for a file with one segment of cells and then one of blocks.
SEGMENT_COUNT, CELLS, BLOCKS, USED = 112, 120, 160, 32
SHARD, COUNTED_LABEL, OWNER, SUM_CELLS = 1, 15, 32, 2

image = bytearray(Path(sys.argv[1]).read_bytes())
assert struct.unpack_from("Q", image, SEGMENT_COUNT) == (2,)
_, first_cell, _, _, _ = struct.unpack_from("5Q", image, CELLS)
_, _, first_block, _, block_bytes = struct.unpack_from("5Q", image, BLOCKS)
assert block_bytes > 0
blocks_used = cells_used = 0
while blocks_used < block_bytes:
    kind, words, _, count, cells = struct.unpack_from("4IQ", image, first_block + blocks_used)
    if kind == COUNTED_LABEL:
        cells, = struct.unpack_from("Q", image, first_block + blocks_used + OWNER)
        count = SUM_CELLS
    if kind in (SHARD, COUNTED_LABEL):
        cells_used = max(cells_used, cells + 8 * count - first_cell)
    blocks_used += 8 * words
    struct.pack_into("Q", image, CELLS + USED, cells_used)
    struct.pack_into("Q", image, BLOCKS + USED, blocks_used)
    subprocess.run(["tally", "merge", "-", "-o", "prefix.tally"], input=image, check=True)
