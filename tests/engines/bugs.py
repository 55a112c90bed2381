"""Plants bugs in what an engine draws. Each is named after the cause that tileref must give.

A bug is put where it shows, going by the case alone, so that every engine gets the same frames.
"""

import math
from dataclasses import replace
from random import Random

from model import HUD_RECT, Case, Frame, Rect, Sprite

BUGS = [
    "moved_draw",
    "missing_draw",
    "wrong_source",
    "wrong_orientation",
    "wrong_order",
    "wrong_blend",
    "wrong_tint",
    "wrong_filter",
]
BUGS_PER_CASE = 2


def is_inside(sprite: Sprite, rect: Rect, margin: int) -> bool:
    x, y = sprite.on_screen
    left, top, width, height = rect
    return margin <= x - left <= width - margin and margin <= y - top <= height - margin


def is_in_view(case: Case, sprite: Sprite) -> bool:
    under_hud = case.hud and is_inside(sprite, HUD_RECT, -8)
    return is_inside(sprite, sprite.clip, 4) and not under_hud


def targets(case: Case) -> list[int]:
    """The uncovered tiles in a case that is about tiles, and else the upper sprite of each pair."""
    sprites = case.all_sprites()
    first = len(sprites) - len(case.sprites)

    def is_uncovered(index: int) -> bool:
        place = sprites[index].on_screen
        return all(math.dist(place, later.on_screen) > 10 for later in sprites[index + 1 :])

    if case.name.startswith(("grid", "map")):
        candidates = list(filter(is_uncovered, range(first)))
    else:
        candidates = list(range(first + 1, len(sprites), 2))
    return [index for index in candidates if is_in_view(case, sprites[index])]


def with_pair_swapped(random: Random, case: Case) -> list[Sprite]:
    sprites = case.all_sprites()

    def order_shows(pair: list[Sprite]) -> bool:
        commutes = all(sprite.additive for sprite in pair)
        return not commutes and all(is_in_view(case, sprite) for sprite in pair)

    pairs = range(len(sprites) - len(case.sprites), len(sprites), 2)
    shown = [lower for lower in pairs if order_shows(sprites[lower : lower + 2])]
    if shown:
        lower = random.choice(shown)
        sprites[lower], sprites[lower + 1] = sprites[lower + 1], sprites[lower]
    return sprites


def altered(random: Random, sprite: Sprite, bug: str) -> Sprite:
    match bug:
        case "moved_draw":
            dx, dy = random.choice([-5, -2, -1, 1, 3, 6]), random.randint(-4, 4)
            x, y = sprite.x + dx / sprite.parent.scale_x, sprite.y + dy / sprite.parent.scale_y
            return replace(sprite, x=x, y=y)
        case "wrong_source":
            others = [frame for frame in range(sprite.sheet.frames) if frame != sprite.frame]
            return replace(sprite, frame=random.choice(others))
        case "wrong_orientation":
            if random.random() < 0.5:
                return replace(sprite, flip_x=not sprite.flip_x)
            return replace(sprite, flip_y=not sprite.flip_y)
        case "wrong_blend":
            return replace(sprite, additive=not sprite.additive)
        case "wrong_tint":
            color = list(sprite.color)
            color[random.randrange(4)] *= random.uniform(0.5, 0.8)
            return replace(sprite, color=tuple(color))
    raise ValueError(bug)


def with_bug(random: Random, case: Case, bug: str) -> list[Sprite]:
    """The case's sprites with the bug; or without, if the case has no place where it would show."""
    if bug == "wrong_order":
        return with_pair_swapped(random, case)
    sprites = case.all_sprites()
    index = random.choice(targets(case))
    if bug == "missing_draw":
        del sprites[index]
    elif bug == "wrong_filter":
        # Engines set the filter for a whole texture. Tiles on whole pixels look the same in both.
        sheet = sprites[-1 if "whole" in case.name else index].sheet
        other = "nearest" if sprites[index].filter == "linear" else "linear"
        sprites = [replace(each, filter=other) if each.sheet == sheet else each for each in sprites]
    else:
        sprites[index] = altered(random, sprites[index], bug)
    return sprites


def make_frames(cases: list[Case], seed: int) -> list[Frame]:
    """Each case as it is, and with bugs. The least used bugs go first, to keep the counts level."""
    random = Random(seed)
    frames = []
    uses = dict.fromkeys(BUGS, 0)
    for case in cases:
        right = Frame(case, case.all_sprites())
        bugs = sorted(random.sample(BUGS, len(BUGS)), key=lambda bug: uses[bug])
        wrong = [Frame(case, with_bug(random, case, bug), bug) for bug in bugs]
        wrong = [frame for frame in wrong if frame.sprites != right.sprites][:BUGS_PER_CASE]
        for frame in wrong:
            uses[str(frame.bug)] += 1
        frames += [right, *wrong]
    return frames
