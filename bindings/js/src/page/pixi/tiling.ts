import type { TilingSprite } from "pixi.js";

import { ignored, Indescribable } from "../draw";
import type { Draw, PaintedDraw } from "../draw";
import { apply, boundsOf, cornersOf, grow, invert, isUpright, matrixOf } from "../geometry";
import { multiply, scaling, translation } from "../geometry";
import type { Box, Matrix } from "../geometry";
import { behindStencil, clipped, pixelsTouched } from "../masks";
import { sizeOf, tiled } from "../pictures";
import { drawBox, poseMatrix } from "./placement";
import type { Placement } from "./placement";
import { keptPartOf, pictureOf } from "./textures";

/** More seams than this on a side leave little to judge. */
const MAX_SEAMS = 200;
/** How much larger than needed a turned pattern's quad is. */
const OVERSIZE = 16;

/** From the pattern, in which a tile is a unit square, to the sprite, which is one too. */
function patternMatrix(sprite: TilingSprite): Matrix {
  const { texture, width, height, anchor } = sprite;
  const isAnchored = sprite.applyAnchorToTexture && texture.textureMatrix.isSimple;
  const origin = isAnchored ? translation(anchor.x, anchor.y) : translation(0, 0);
  const inSprite = multiply(
    poseMatrix(sprite.tileTransform),
    scaling(texture.width, texture.height),
  );
  return multiply(multiply(origin, scaling(1 / width, 1 / height)), inSprite);
}

/** Pixi's filter stops at the sides of an atlas's frame, where a scene's pattern goes on. */
function seams({ name, picture }: PaintedDraw, view: Box, toCanvas: Matrix): Draw[] {
  if (picture?.filter !== "linear") return [];
  const [left, top, across, down] = view;
  const [texelWidth, texelHeight] = [1 / sizeOf(picture)[0], 1 / sizeOf(picture)[1]];
  const wholes = (start: number, length: number) =>
    Array.from({ length: Math.ceil(length) + 2 }, (_, step) => Math.floor(start) + step);
  const strips: Box[] =
    Math.max(across, down) > MAX_SEAMS
      ? [view]
      : [
          ...wholes(left, across).map((u): Box => [u - texelWidth / 2, top, texelWidth, down]),
          ...wholes(top, down).map((v): Box => [left, v - texelHeight / 2, across, texelHeight]),
        ];
  return strips.map((box) => ignored(name, cornersOf(box, toCanvas), "a seam of an atlas's frame"));
}

/**
 * A quad along a turned pattern that covers `view`. The oracle snaps its corners, though the GPU
 * never saw them, so the first is put on a pixel's corner and the others too far away to matter.
 */
function turnedView(view: Box, toCanvas: Matrix): Box {
  const toPattern = invert(toCanvas);
  const pixel = Math.hypot(...toPattern.slice(0, 4));
  const [left, top, across, down] = grow(view, pixel);
  const [x, y] = apply(toCanvas, [left, top]);
  return [...apply(toPattern, [Math.round(x), Math.round(y)]), across * OVERSIZE, down * OVERSIZE];
}

export function describeTilingSprite(sprite: TilingSprite, place: Placement): Draw[] {
  const { texture, width, height, anchor } = sprite;
  const isWhole = texture.textureMatrix.isSimple;
  const pattern = patternMatrix(sprite);
  const inPattern = cornersOf([0, 0, 1, 1], invert(pattern));
  const view = boundsOf(inPattern);
  const picture = () => {
    const tile = pictureOf(place.renderer, texture);
    const [, , keptWidth, keptHeight] = keptPartOf(texture);
    if (
      keptWidth !== texture.width ||
      keptHeight !== texture.height ||
      (!isWhole && tile.mipmap !== "none")
    ) {
      throw new Indescribable("a pattern that is trimmed, or has an atlas's mips");
    }
    return tile;
  };
  const draw = drawBox(place, [-anchor.x * width, -anchor.y * height, width, height], {
    picture: () => tiled(picture(), view),
  });
  if ("reason" in draw) return [draw];

  const toCanvas = multiply(matrixOf(draw.corners), pattern);
  const gaps = isWhole ? [] : seams(draw, view, toCanvas);
  if (isUpright(inPattern) && pattern[0] > 0 && pattern[3] > 0) {
    return [draw, ...clipped(gaps, pixelsTouched(boundsOf(draw.corners)))];
  }
  const wider = turnedView(view, toCanvas);
  const turned = { ...draw, corners: cornersOf(wider, toCanvas), picture: tiled(picture(), wider) };
  return behindStencil([turned, ...gaps], [draw]);
}
