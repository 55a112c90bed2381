"""Paints the sheets that the engines draw from.

The art is made to show differences between samplers. It reaches the sides of its cells, so taps
that leave a cell or wrap round the sheet matter. Clear texels are bright green, so it matters
whether alpha is multiplied in before filtering. No frame is symmetric, or like another.
"""

import math
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path
from random import Random

Texel = tuple[int, int, int, int]
CLEAR = (0, 255, 0, 0)


@dataclass(frozen=True)
class Sheet:
    name: str
    cell: tuple[int, int]
    columns: int
    rows: int
    opaque_frames: int = 0  # the first ones
    soft: bool = False  # whether the other frames fade out, or are cut out
    margin: int = 0
    spacing: int = 0

    @property
    def frames(self) -> int:
        return self.columns * self.rows

    @property
    def size(self) -> tuple[int, int]:
        x, y, width, height = self.source(self.frames - 1)
        return x + width + self.margin, y + height + self.margin

    def source(self, frame: int) -> tuple[int, int, int, int]:
        row, column = divmod(frame, self.columns)
        width, height = self.cell
        x = self.margin + column * (width + self.spacing)
        y = self.margin + row * (height + self.spacing)
        return x, y, width, height


# Of each kind, one has sides that are powers of two, and one does not.
TILE_SHEETS = (
    Sheet("tiles", (16, 16), 4, 2, opaque_frames=4),
    Sheet("spaced_tiles", (16, 16), 4, 2, opaque_frames=4, margin=1, spacing=2),
)
SPRITE_SHEETS = (
    Sheet("cut_out", (16, 16), 2, 2),
    Sheet("odd_cut_out", (21, 18), 3, 1),
    Sheet("soft", (16, 16), 2, 2, soft=True),
    Sheet("odd_soft", (18, 23), 3, 2, soft=True),
)


def paint_frame(sheet: Sheet, frame: int, random: Random) -> dict[tuple[int, int], Texel]:
    """A blob with three lobes, or a full cell, in patches of three colours."""
    left, top, width, height = sheet.source(frame)
    palette = [[random.randrange(30, 256) for _ in range(3)] for _ in range(3)]
    patches = [[random.choice(palette) for _ in range(width)] for _ in range(height)]
    phase = random.uniform(0, math.tau)
    texels = {}
    for y in range(height):
        for x in range(width):
            u, v = (2 * x + 1) / width - 1, (2 * y + 1) / height - 1
            depth = 1 + 0.25 * math.sin(3 * math.atan2(v, u) + phase) - math.hypot(u, v)
            alpha = min(255, round(400 * depth)) if sheet.soft else 255 * (depth > 0)
            if frame < sheet.opaque_frames:
                alpha = 255
            red, green, blue = patches[y // 3][x // 4]
            texels[left + x, top + y] = (red, green, blue, alpha) if alpha > 0 else CLEAR
    return texels


def encode_png(rows: list[list[Texel]]) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    pixels = b"".join(b"\0" + b"".join(map(bytes, row)) for row in rows)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(pixels, 9), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def write_sheets(folder: Path, seed: int) -> None:
    for sheet in TILE_SHEETS + SPRITE_SHEETS:
        random = Random(f"{seed} {sheet.name}")
        texels = {}
        for frame in range(sheet.frames):
            texels.update(paint_frame(sheet, frame, random))
        width, height = sheet.size
        rows = [[texels.get((x, y), CLEAR) for x in range(width)] for y in range(height)]
        (folder / f"{sheet.name}.png").write_bytes(encode_png(rows))
