"""Writes a case as a tileref scene. It says nothing of how an engine samples: `--engine` does."""

import json
from dataclasses import astuple
from pathlib import Path

from art import Sheet
from model import BACKGROUND, HEIGHT, HUD_RECT, WIDTH, Case, Parent, Sprite, Tiles

Json = dict[str, object]


def material(sheet: Sheet, filter: str) -> Json:
    spaced: Json = {"margin": sheet.margin, "spacing": sheet.spacing} if sheet.spacing else {}
    return {
        "base_color_texture": f"{sheet.name}.png",
        "frames_x": sheet.columns,
        "frames_y": sheet.rows,
        "filter": filter,
        **spaced,
    }


def sprite_draw(sprite: Sprite) -> Json:
    width, height = sprite.sheet.cell[0] * sprite.scale_x, sprite.sheet.cell[1] * sprite.scale_y
    rect = (sprite.x - width / 2, sprite.y - height / 2, width, height)
    draw: Json = {
        "material": sprite.sheet.name,
        "frame_base": sprite.frame,
        "rect": [round(value, 6) for value in rect],
    }
    if sprite.degrees:
        draw["angle"] = sprite.degrees
    if sprite.flip_x or sprite.flip_y:
        draw.update(flip_x=sprite.flip_x, flip_y=sprite.flip_y)
    if sprite.color != (1, 1, 1, 1):
        draw["base_color"] = sprite.color
    if sprite.additive:
        draw["blend"] = "add"
    if sprite.parent != Parent():
        x, y, scale_x, scale_y = astuple(sprite.parent)
        draw["transform"] = [scale_x, 0, 0, scale_y, x, y]
    if sprite.clip != (0, 0, WIDTH, HEIGHT):
        draw["clip"] = sprite.clip
    return draw


def tiled_map(tiles: Tiles) -> Json:
    sheet = tiles.sheet
    cell: Json = {"tilewidth": sheet.cell[0], "tileheight": sheet.cell[1]}
    size: Json = {"width": len(tiles.layers[0][0]), "height": len(tiles.layers[0])}
    tileset: Json = {
        "firstgid": 1,
        "name": sheet.name,
        "image": f"{sheet.name}.png",
        "imagewidth": sheet.size[0],
        "imageheight": sheet.size[1],
        "columns": sheet.columns,
        "tilecount": sheet.frames,
        "margin": sheet.margin,
        "spacing": sheet.spacing,
        **cell,
    }
    layers: list[Json] = [
        {"type": "tilelayer", "name": name, "data": [tile for row in rows for tile in row], **size}
        for name, rows in zip(("ground", "cut-outs"), tiles.layers, strict=True)
    ]
    parts: Json = {"tilesets": [tileset], "layers": layers}
    return {"type": "map", "orientation": "orthogonal", **size, **cell, **parts}


def tile_draws(tiles: Tiles, map_file: str) -> list[Json]:
    origin, zoom = [tiles.camera.x, tiles.camera.y], tiles.camera.scale_x
    if tiles.as_map:
        return [{"map": map_file, "origin": origin, "scale": zoom, "filter": tiles.filter}]
    cell = [side * zoom for side in tiles.sheet.cell]
    return [
        {"material": tiles.sheet.name, "grid": rows, "origin": origin, "cell": cell}
        for rows in tiles.layers
    ]


def write_scene(folder: Path, case: Case) -> None:
    map_file = f"{case.name}.tmj"
    draws = tile_draws(case.tiles, map_file) if case.tiles else []
    draws += map(sprite_draw, case.sprites)
    if case.hud:
        draws.append({"rect": HUD_RECT, "ignore": True})
    scene = {
        "version": 1,
        "size": [WIDTH, HEIGHT],
        "background": BACKGROUND,
        "materials": {
            sprite.sheet.name: material(sprite.sheet, sprite.filter)
            for sprite in case.all_sprites()
        },
        "draws": draws,
    }
    (folder / f"{case.name}.json").write_text(json.dumps(scene) + "\n")
    if case.tiles and case.tiles.as_map:
        (folder / map_file).write_text(json.dumps(tiled_map(case.tiles)) + "\n")
