import type { NineSliceSprite, Sprite, Text, Texture } from "pixi.js";

import { Indescribable } from "../draw";
import type { Draw, Picture } from "../draw";
import type { Box } from "../geometry";
import { partOf } from "../pictures";
import { drawBox } from "./placement";
import type { Placement } from "./placement";
import { boxOf, keptPartOf, pictureOf } from "./textures";

export function drawTexture(place: Placement, texture: Texture, box: Box): Draw {
  return drawBox(place, box, { picture: () => pictureOf(place.renderer, texture) });
}

export function describeSprite(
  { _texture: texture, _anchor: anchor }: Sprite,
  place: Placement,
): Draw[] {
  return texture.label === "EMPTY" ? [] : [drawTexture(place, texture, boxOf(texture, anchor))];
}

/** `texture` is what Pixi drew the letters into. */
export function describeText({ anchor, style }: Text, texture: Texture, place: Placement): Draw[] {
  const [x, y, width, height] = boxOf(texture, anchor);
  const padding = style._getFinalPadding();
  const [left, top] = [x + padding * (2 * anchor.x - 1), y + padding * (2 * anchor.y - 1)];
  return [drawTexture(place, texture, [left, top, width, height])];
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
  // What an atlas trimmed off is not kept clear: the rest is stretched over the whole sprite.
  const [, , keptWidth, keptHeight] = keptPartOf(texture);
  const sourceColumns = slices(1, leftWidth / keptWidth, rightWidth / keptWidth);
  const sourceRows = slices(1, topHeight / keptHeight, bottomHeight / keptHeight);

  const pictureAt = (column: number, row: number): Picture => {
    const isTrimmed = keptWidth !== texture.width || keptHeight !== texture.height;
    // Older versions read the atlas around the frame.
    if (isTrimmed && !("trim" in sprite)) throw new Indescribable("slices of a trimmed frame");
    const [[u, across], [v, down]] = [sourceColumns[column] ?? [0, 0], sourceRows[row] ?? [0, 0]];
    return partOf(pictureOf(place.renderer, texture), [u, v, across, down]);
  };
  return rows.flatMap(([y, down], row) =>
    columns.map(([x, across], column) => {
      const box: Box = [x - anchor.x * width, y - anchor.y * height, across, down];
      return drawBox(place, box, { picture: () => pictureAt(column, row) });
    }),
  );
}
