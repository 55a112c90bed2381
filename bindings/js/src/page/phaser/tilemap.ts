import type Phaser from "phaser";

import { painted } from "../draw";
import type { Draw } from "../draw";
import { apply, grow, intersect, isEmpty } from "../geometry";
import { canvasBox } from "../scene";
import { alphaOf, blendOf, scrollOf, spriteCorners, tintColor } from "./placement";
import type { Placement } from "./placement";
import { flipped } from "./sprites";
import { pictureIn } from "./textures";

type Layer = Phaser.Tilemaps.TilemapLayer;
type Tile = Phaser.Tilemaps.Tile;

/** Bits of a layer's render order. */
const RIGHT_TO_LEFT = 1;
const BOTTOM_TO_TOP = 2;

/** All of them, and not those that Phaser's culling kept, so that a tile culled in view shows. */
function tilesInOrder(layer: Layer): Tile[] {
  const { _renderOrder: order } = layer as unknown as { _renderOrder: number };
  const rows: (Tile | null)[][] = layer.layer.data;
  return (order & BOTTOM_TO_TOP ? rows.toReversed() : rows)
    .flatMap((row) => (order & RIGHT_TO_LEFT ? row.toReversed() : row))
    .filter((tile): tile is Tile => tile !== null && tile.index !== -1 && tile.visible);
}

export function describeTilemapLayer(layer: Layer, inContainer: Placement): Draw[] {
  // A layer takes neither its container's transform nor its own rotation.
  const place = { ...inContainer, parent: undefined };
  const { scaleX, scaleY } = layer;
  const [scrollX, scrollY] = scrollOf(place, layer);
  const canvas = canvasBox(place.renderer.gl);
  const zoom = Math.max(place.camera.zoomX, place.camera.zoomY);

  return tilesInOrder(layer).flatMap((tile) => {
    const tileset = layer.gidMap[tile.index];
    const corner = tileset?.getTileTextureCoordinates(tile.index) as {
      x: number;
      y: number;
    } | null;
    if (!tileset?.glTexture || !corner) return [];
    const { tileWidth: width, tileHeight: height, tileOffset, glTexture } = tileset;
    const x = layer.x + tile.pixelX * scaleX + ((width / 2) * scaleX - tileOffset.x);
    const y = layer.y + tile.pixelY * scaleY + ((height / 2) * scaleY - tileOffset.y);
    // Most of a large map is far out of view.
    const centre = apply(place.cameraMatrix, [x - scrollX, y - scrollY]);
    const reach = zoom * (Math.hypot(width * scaleX, height * scaleY) + 2);
    if (isEmpty(intersect(grow([...centre, 0, 0], reach), canvas))) return [];

    const box = flipped([-width / 2, -height / 2, width, height], tile.flipX, tile.flipY);
    const corners = spriteCorners(
      place,
      layer,
      { x, y, rotation: tile.rotation, scaleX, scaleY },
      box,
    );
    return painted(place.name, corners, () => ({
      color: tintColor(tile.tint, alphaOf(place, layer.alpha) * tile.alpha, tile.tintFill),
      blend: blendOf(place),
      picture: pictureIn(place, glTexture, [corner.x, corner.y, width, height]),
    }));
  });
}
