"""Makes the right frames: one for each feature and filter, and one with all features at once."""

import math
from dataclasses import replace
from random import Random

from art import SPRITE_SHEETS, TILE_SHEETS
from model import HEIGHT, TRANSPOSE, WIDTH, Case, Parent, Sprite, Tiles

TILE_KINDS = [
    f"{form}_{view}" for form in ("grid", "map") for view in ("whole", "fractional", "zoomed")
]
SPRITE_FEATURES = [
    "fractional",
    "enlarged",
    "shrunk",
    "turned",
    "flipped",
    "sheared",
    "tinted",
    "translucent",
    "additive",
    "clipped",
]
KINDS = [*TILE_KINDS, *SPRITE_FEATURES, "hud", "mixed"]


def between(random: Random, low: float, high: float) -> float:
    """Three decimals, so that the scene and the players read the same number."""
    return round(random.uniform(low, high), 3)


def fraction(random: Random) -> float:
    """Often a half or a quarter, where edges and taps fall on pixel centres and samples."""
    return random.choice([0.5, 0.25, between(random, 0, 1), between(random, 0, 1)])


def make_tiles(random: Random, kind: str, filter: str) -> Tiles:
    """A layer of ground, and a sparse layer of cut-outs. Two of their sides are in view."""
    form, view = kind.split("_")
    sheet = random.choice(TILE_SHEETS)
    x, y = random.randint(-12, -1) + 0.0, random.randint(1, 9) + 0.0
    if view != "whole":
        x, y = x + fraction(random), y + fraction(random)
    zoom = random.choice([0.75, 1.5, 2, between(random, 0.7, 2)]) if view == "zoomed" else 1
    columns, rows = (int(side / zoom / sheet.cell[0]) for side in (WIDTH, HEIGHT))

    def layer(frames: range, share: float) -> list[list[int]]:
        def tile() -> int:
            flags = random.randrange(8) * TRANSPOSE if form == "map" else 0
            return random.choice(frames) + 1 + flags if random.random() < share else 0

        return [[tile() for _ in range(columns)] for _ in range(rows)]

    ground = layer(range(sheet.opaque_frames), 1)
    cut_outs = layer(range(sheet.opaque_frames, sheet.frames), 0.3)
    return Tiles(sheet, filter, Parent(x, y, zoom, zoom), [ground, cut_outs], form == "map")


def with_feature(random: Random, sprite: Sprite, feature: str) -> Sprite:
    match feature:
        case "enlarged":
            scale = random.choice([2, 1.5, between(random, 1.1, 2)])
            return replace(sprite, scale_x=scale, scale_y=between(random, 1.1, 2))
        case "shrunk":
            scale = random.choice([0.5, between(random, 0.4, 0.9)])
            return replace(sprite, scale_x=scale, scale_y=between(random, 0.5, 0.9))
        case "turned":
            degrees = random.choice([90, 45, between(random, 0, 360), between(random, 0, 360)])
            return replace(sprite, degrees=degrees)
        case "flipped":
            flip_x, flip_y = random.choice([(True, False), (False, True), (True, True)])
            return replace(sprite, flip_x=flip_x, flip_y=flip_y)
        case "sheared":
            parent = Parent(3.5, -2.25, between(random, 1.2, 1.7), between(random, 0.7, 0.9))
            x = round((sprite.x - parent.x) / parent.scale_x, 3)
            y = round((sprite.y - parent.y) / parent.scale_y, 3)
            return replace(sprite, x=x, y=y, degrees=between(random, 15, 75), parent=parent)
        case "tinted":
            tint = [between(random, 0.3, 1) for _ in range(3)]
            return replace(sprite, color=(*tint, sprite.color[3]))
        case "translucent":
            alpha = random.choice([0.5, 0.6, between(random, 0.3, 0.9)])
            return replace(sprite, color=(*sprite.color[:3], alpha))
        case "additive":
            return replace(sprite, additive=random.random() < 0.6)
        case "clipped":
            left, top = random.randint(14, 26), random.randint(14, 26)
            return replace(sprite, clip=(left, top, WIDTH - 2 * left, HEIGHT - 2 * top))
    return sprite


def make_sprite(random: Random, x: float, y: float, filter: str, kind: str) -> Sprite:
    sheet = random.choice(SPRITE_SHEETS)
    x, y = round(x) + fraction(random), round(y) + fraction(random)
    sprite = Sprite(sheet, random.randrange(sheet.frames), filter, x, y)
    features = [kind]
    if kind == "mixed":
        features = [feature for feature in SPRITE_FEATURES if random.random() < 0.4]
    for feature in features:
        sprite = with_feature(random, sprite, feature)
    return sprite


def sprite_places(random: Random, over_tiles: bool) -> list[tuple[float, float]]:
    """Pairs that overlap, so that their order shows. The first pair crosses the frame's side."""
    centres = [(WIDTH - 2, HEIGHT // 2), (24, 70), (64, 66)]
    if not over_tiles:
        centres += [(22, 26), (62, 30), (100, 24), (102, 72)]
    places = []
    for x, y in centres:
        angle = random.uniform(0, math.tau)
        dx, dy = 3 * math.cos(angle), 3 * math.sin(angle)
        places += [(x - dx, y - dy), (x + dx, y + dy)]
    return places


def make_case(seed: int, kind: str, filter: str) -> Case:
    name = f"{kind}-{filter}"
    random = Random(f"{seed} {name}")
    tiles = None
    if kind in TILE_KINDS:
        tiles = make_tiles(random, kind, filter)
    elif kind == "mixed":
        tiles = make_tiles(random, random.choice(["grid_zoomed", "map_zoomed"]), filter)
    places = sprite_places(random, over_tiles=kind in TILE_KINDS)
    sprites = [make_sprite(random, x, y, filter, kind) for x, y in places]
    return Case(name, tiles, sprites, hud=kind in ("hud", "mixed"))


def make_cases(seed: int) -> list[Case]:
    return [make_case(seed, kind, filter) for kind in KINDS for filter in ("linear", "nearest")]
