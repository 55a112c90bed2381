// The tilemaps of the package @pixi/tilemap.

import type { Container, TextureSource } from "pixi.js";

import { Indescribable } from "../draw";
import type { Color, Draw, Picture } from "../draw";
import type { Box, Point } from "../geometry";
import { drawBox } from "./placement";
import type { Placement } from "./placement";
import { pictureIn } from "./textures";

/** A tile is this many numbers in `pointsBuf`. */
const TILE_LENGTH = 14;
const DEFAULT_FRAME_COUNT = 1024;

export interface Tilemap extends Container {
  pointsBuf: number[];
  tileset: { arr: (TextureSource | undefined)[] };
  compositeParent: boolean;
}

function animationTime({ compositeParent, parent }: Tilemap, { renderer }: Placement): Point {
  const own = compositeParent ? (parent as { tileAnim?: Point | null }).tileAnim : null;
  return (
    own ?? (renderer.renderPipes as unknown as { tilemap: { tileAnim: Point } }).tilemap.tileAnim
  );
}

function clampedToTile(picture: Picture): Picture {
  // Its shader clamps by half a texel of mip 0, and so bleeds in the others.
  if (picture.mipmap !== "none") throw new Indescribable("a tilemap with mips");
  return { ...picture, edge: "cell" };
}

export function describeTilemap(tilemap: Tilemap, place: Placement): Draw[] {
  const time = animationTime(tilemap, place);
  // Its shader neither rounds nor takes the container's colour.
  const unrounded = { ...place, roundPixels: false };
  const draws: Draw[] = [];
  for (let start = 0; start < tilemap.pointsBuf.length; start += TILE_LENGTH) {
    const tile = tilemap.pointsBuf.slice(start, start + TILE_LENGTH);
    const [u = 0, v = 0, x = 0, y = 0, width = 0, height = 0, rotate = 0] = tile;
    const [stepX = 0, stepY = 0, sheet = 0, countX = 0, countY = 0, divisor = 1, alpha = 1] =
      tile.slice(7);
    const source = tilemap.tileset.arr[tilemap.compositeParent ? sheet : 0];
    if (!source) continue;
    const frameAt = (now: number, count: number) =>
      Math.floor(now / divisor) % (count || DEFAULT_FRAME_COUNT);
    const texels: Box = [
      u + stepX * frameAt(time[0], countX),
      v + stepY * frameAt(time[1], countY),
      width,
      height,
    ];
    const picture = () => clampedToTile(pictureIn(place.renderer, source, texels, rotate));
    const color: Color = [1, 1, 1, alpha];
    draws.push(drawBox(unrounded, [x, y, width, height], { picture, color }));
  }
  return draws;
}
