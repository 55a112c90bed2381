"""Writes playlist.txt, which every player reads. It is not JSON, since LÖVE cannot read that.

    sprite SHEET FILTER SOURCE(4) X Y SCALE(2) DEGREES FLIP(2) RGBA(4) ADDITIVE PARENT(4) CLIP(4)
    text X Y WORD
    save FILE

`save` ends a frame. The fields are those of model.py, with 0 and 1 for false and true.
"""

from dataclasses import astuple
from pathlib import Path

from model import HUD_TEXT_AT, Frame, Sprite


def sprite_line(sprite: Sprite) -> tuple[object, ...]:
    return (
        *("sprite", f"{sprite.sheet.name}.png", sprite.filter, *sprite.sheet.source(sprite.frame)),
        *(sprite.x, sprite.y, sprite.scale_x, sprite.scale_y, sprite.degrees),
        *(int(sprite.flip_x), int(sprite.flip_y), *sprite.color, int(sprite.additive)),
        *(*astuple(sprite.parent), *sprite.clip),
    )


def write_playlist(folder: Path, frames: list[Frame]) -> None:
    lines: list[tuple[object, ...]] = []
    for frame in frames:
        lines += map(sprite_line, frame.sprites)
        if frame.case.hud:
            lines.append(("text", *HUD_TEXT_AT, "HP:42"))
        lines.append(("save", f"frames/{frame.name}.png"))
    text = "".join(" ".join(map(str, line)) + "\n" for line in lines)
    (folder / "playlist.txt").write_text(text)
