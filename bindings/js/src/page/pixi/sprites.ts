import type { NineSliceSprite, Sprite, Text, Texture, TilingSprite } from "pixi.js";

import { Indescribable } from "../draw";
import type { Draw, Picture } from "../draw";
import type { Box } from "../geometry";
import { tiled } from "../sheets";
import { drawBox } from "./placement";
import type { Placement } from "./placement";
import { boxOf, pictureOf } from "./textures";

export function drawTexture(place: Placement, texture: Texture, box: Box): Draw {
  return drawBox(place, box, { picture: () => pictureOf(place.renderer, texture) });
}

export function describeSprite({ texture, anchor }: Sprite, place: Placement): Draw[] {
  return texture.label === "EMPTY" ? [] : [drawTexture(place, texture, boxOf(texture, anchor))];
}

/** `texture` is what Pixi drew the letters into. */
export function describeText({ anchor, style }: Text, texture: Texture, place: Placement): Draw[] {
  const [x, y, width, height] = boxOf(texture, anchor);
  const padding = style._getFinalPadding();
  const [left, top] = [x + padding * (2 * anchor.x - 1), y + padding * (2 * anchor.y - 1)];
  return [drawTexture(place, texture, [left, top, width, height])];
}

function patternOf(sprite: TilingSprite, place: Placement): Picture {
  const { texture, width, height, anchor, tileScale, tilePosition, tileTransform } = sprite;
  if (tileTransform.rotation || tileTransform.skew.x || tileTransform.skew.y) {
    throw new Indescribable("a turned pattern");
  }
  const picture = pictureOf(place.renderer, texture);
  // A frame of an atlas is repeated by another shader, whose filter does not cross the seams.
  const isWhole = texture.textureMatrix.isSimple;
  const isPlain =
    !texture.rotate &&
    texture.frame.width === texture.width &&
    texture.frame.height === texture.height;
  if (!isPlain || (!isWhole && (picture.filter !== "nearest" || picture.mipmap !== "none"))) {
    throw new Indescribable("a filtered, trimmed or turned pattern from an atlas");
  }
  const origin = isWhole && sprite.applyAnchorToTexture ? anchor : { x: 0, y: 0 };
  const [tileWidth, tileHeight] = [texture.width * tileScale.x, texture.height * tileScale.y];
  const left =
    (-tilePosition.x - origin.x * width) / tileWidth + tileTransform.pivot.x / texture.width;
  const top =
    (-tilePosition.y - origin.y * height) / tileHeight + tileTransform.pivot.y / texture.height;
  return tiled(picture, [left, top], [width / tileWidth, height / tileHeight]);
}

export function describeTilingSprite(sprite: TilingSprite, place: Placement): Draw[] {
  const { width, height, anchor } = sprite;
  const box: Box = [-anchor.x * width, -anchor.y * height, width, height];
  return [drawBox(place, box, { picture: () => patternOf(sprite, place) })];
}

/** The start and the length of each of three slices. */
function slices(whole: number, first: number, last: number): [number, number][] {
  return [
    [0, first],
    [first, whole - first - last],
    [whole - last, last],
  ];
}

export function describeNineSlice(sprite: NineSliceSprite, place: Placement): Draw[] {
  const { texture, width, height, leftWidth, rightWidth, topHeight, bottomHeight } = sprite;
  const anchor = (sprite.anchor as typeof sprite.anchor | undefined) ?? { x: 0, y: 0 };
  // Borders that do not fit shrink together.
  const fit = Math.min(1, width / (leftWidth + rightWidth), height / (topHeight + bottomHeight));
  const columns = slices(width, leftWidth * fit, rightWidth * fit);
  const rows = slices(height, topHeight * fit, bottomHeight * fit);
  const sourceColumns = slices(texture.width, leftWidth, rightWidth);
  const sourceRows = slices(texture.height, topHeight, bottomHeight);

  const pictureAt = (column: number, row: number): Picture => {
    const picture = pictureOf(place.renderer, texture);
    const { frame } = texture;
    if (texture.rotate || frame.width !== texture.width || frame.height !== texture.height) {
      throw new Indescribable("slices of a trimmed or turned frame");
    }
    const [[x, across], [y, down]] = [sourceColumns[column] ?? [0, 0], sourceRows[row] ?? [0, 0]];
    const [left, top, wholeWidth] = picture.source;
    const scale = wholeWidth / texture.width;
    return {
      ...picture,
      source: [left + x * scale, top + y * scale, across * scale, down * scale],
    };
  };
  return rows.flatMap(([y, down], row) =>
    columns.map(([x, across], column) => {
      const box: Box = [x - anchor.x * width, y - anchor.y * height, across, down];
      return drawBox(place, box, { picture: () => pictureAt(column, row) });
    }),
  );
}
