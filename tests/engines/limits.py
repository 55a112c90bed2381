"""Two things that engines do and no scene describes. docs/engines.md has both."""

import math
from itertools import combinations, product
from pathlib import Path

from art import encode_png
from model import HEIGHT, WIDTH, Frame, Sprite
from setups import Setup


def size_on_screen(sprite: Sprite) -> tuple[float, float]:
    """The size of the upright box around it."""
    width, height = sprite.sheet.cell[0] * sprite.scale_x, sprite.sheet.cell[1] * sprite.scale_y
    cos, sin = (abs(part(math.radians(sprite.degrees))) for part in (math.cos, math.sin))
    return (
        (width * cos + height * sin) * sprite.parent.scale_x,
        (width * sin + height * cos) * sprite.parent.scale_y,
    )


def spans(sprite: Sprite) -> list[tuple[float, float]]:
    """That box's ends in x, and in y."""
    sides = zip(sprite.on_screen, size_on_screen(sprite), strict=True)
    return [(centre - side / 2, centre + side / 2) for centre, side in sides]


def overlap(one: Sprite, other: Sprite) -> bool:
    axes = zip(spans(one), spans(other), strict=True)
    return all(max(a[0], b[0]) < min(a[1], b[1]) for a, b in axes)


def may_show_unclamped_light(setup: Setup, frame: Frame) -> bool:
    """Godot's HDR target keeps light above 1, which then shows through later draws."""
    return (setup.engine, setup.variant) == ("godot3", "gles3") and any(
        lower.additive and not upper.additive and overlap(lower, upper)
        for lower, upper in combinations(frame.sprites, 2)
    )


def write_tied_edges(mask: Path, frame: Frame) -> None:
    """Marks the pixels whose centres lie on an upright edge.

    Softpipe does not snap vertices, so there an engine's float error decides for each quad.
    """
    rows = [[(0, 0, 0, 0)] * WIDTH for _ in range(HEIGHT)]
    for sprite in frame.sprites:
        if sprite.degrees % 90 != 0:
            continue
        across, down = spans(sprite)
        for x, y in product(range(WIDTH), range(HEIGHT)):
            # How far the pixel's centre is outside the quad.
            outside = max(across[0] - x, x + 1 - across[1], down[0] - y, y + 1 - down[1]) - 0.5
            if abs(outside) < 1e-4:
                rows[y][x] = (255, 255, 255, 255)
    mask.write_bytes(encode_png(rows))
