import { Indescribable } from "./draw";
import type { Picture } from "./draw";
import type { Box, Point } from "./geometry";
import { blankPixels } from "./pixels";
import type { Sheet } from "./sheets";

/** In texels, across and down the quad. */
export function sizeOf({ source, transpose }: Picture): Point {
  const [width, height] = [Math.abs(source[2]), Math.abs(source[3])];
  return transpose ? [height, width] : [width, height];
}

/** The part that `shares` of the quad's sides show. */
export function partOf(picture: Picture, [u, v, across, down]: Box): Picture {
  const [x, y, width, height] = picture.source;
  const source: Box = picture.transpose
    ? [x + v * width, y + u * height, down * width, across * height]
    : [x + u * width, y + v * height, across * width, down * height];
  return { ...picture, source };
}

/** A sheet of the picture, the right way up, `across` by `down` times. */
function repeatedSheet(picture: Picture, across: number, down: number): Sheet {
  const { sheet, source, transpose } = picture;
  if (!source.every(Number.isInteger)) throw new Indescribable("a tiled frame of part texels");
  const [width, height] = sizeOf(picture);
  const offset = (start: number, side: number, step: number) =>
    side > 0 ? start + step : start - 1 - step;
  const read = () => {
    const pixels = blankPixels(across * width, down * height);
    const from = new Uint32Array(sheet.read().bytes.buffer);
    const to = new Uint32Array(pixels.bytes.buffer);
    for (let at = 0; at < to.length; at++) {
      const u = at % width;
      const v = Math.floor(at / pixels.width) % height;
      const x = offset(source[0], source[2], transpose ? v : u);
      const y = offset(source[1], source[3], transpose ? u : v);
      to[at] = from[y * sheet.width + x] ?? 0;
    }
    return pixels;
  };
  const key = [sheet.key, ...source, transpose, across, down].join();
  return { key, width: across * width, height: down * height, read };
}

/**
 * The picture as an endless pattern, of which the quad shows `view`, measured in tiles. A scene's
 * pattern starts at the corner of its source, so the source becomes a shifted window on two copies.
 */
export function tiled(picture: Picture, [left, top, across, down]: Box): Picture {
  if (!(across > 0 && down > 0)) throw new Indescribable("a mirrored pattern");
  const [width, height] = sizeOf(picture);
  const [x, y] = [left - Math.floor(left), top - Math.floor(top)];
  return {
    ...picture,
    sheet: repeatedSheet(picture, x > 0 ? 2 : 1, y > 0 ? 2 : 1),
    source: [x * width, y * height, width, height],
    transpose: false,
    tiles: [across, down],
    edge: "repeat",
  };
}
