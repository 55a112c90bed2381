import { Indescribable } from "./draw";
import type { Picture } from "./draw";
import type { Point } from "./geometry";
import { blankPixels, readImage, readTexture, rowOf } from "./pixels";
import type { Gl, Pixels } from "./pixels";

export interface Sheet {
  /** Equal for sheets with the same texels. */
  key: string;
  width: number;
  height: number;
  /** Gives premultiplied texels. It is called only if the sheet is in view. */
  read(): Pixels;
}

const keys = new WeakMap<WebGLTexture, string>();
let keyCount = 0;

function isImageOfSize(image: unknown, width: number, height: number): image is TexImageSource {
  if (image instanceof ImageBitmap) return image.width === width && image.height === height;
  if (!(image instanceof HTMLImageElement)) return false;
  return image.complete && image.naturalWidth === width && image.naturalHeight === height;
}

/**
 * The sheet of a texture that was made from `image`. Only an image file still holds what it gave the
 * texture. A canvas may have been reused, and a render texture has no source, so those are read back.
 */
export function sheetOf(
  gl: Gl,
  texture: WebGLTexture,
  [width, height]: Point,
  image: unknown,
): Sheet {
  const key = keys.get(texture) ?? String(keyCount++);
  keys.set(texture, key);
  const read = () =>
    isImageOfSize(image, width, height)
      ? readImage(image, width, height)
      : readTexture(gl, texture, width, height);
  return { key, width, height, read };
}

/** Straight texels that give the same bytes again when tileref premultiplies them. */
export function toStraightAlpha(pixels: Pixels): Pixels {
  const { bytes } = pixels;
  for (let texel = 0; texel < bytes.length; texel += 4) {
    const alpha = bytes[texel + 3] ?? 0;
    if (alpha === 255) continue;
    for (let at = texel; at < texel + 3; at++) {
      const value = bytes[at] ?? 0;
      if (value > alpha) throw new Indescribable("a texture whose colours exceed its alpha");
      if (value > 0) bytes[at] = Math.round((value * 255) / alpha);
    }
  }
  return pixels;
}

/** A sheet of the picture's source, `across` by `down` times. */
function repeatedSheet({ sheet, source }: Picture, across: number, down: number): Sheet {
  const [left, top, width, height] = source;
  if (!source.every(Number.isInteger)) throw new Indescribable("a tiled frame of part texels");
  const read = () => {
    const [from, to] = [sheet.read(), blankPixels(across * width, down * height)];
    for (let y = 0; y < to.height; y++) {
      const row = rowOf(from, top + (y % height)).subarray(4 * left, 4 * (left + width));
      for (let copy = 0; copy < across; copy++) rowOf(to, y).set(row, copy * row.length);
    }
    return to;
  };
  const key = [sheet.key, ...source, across, down].join();
  return { key, width: across * width, height: down * height, read };
}

/**
 * The picture repeated `tiles` times, from `start` tiles into the pattern. A scene's pattern starts
 * at the corner of its source, so the source becomes a shifted window on two copies.
 */
export function tiled(picture: Picture, start: Point, tiles: Point): Picture {
  if (!(tiles[0] > 0 && tiles[1] > 0)) throw new Indescribable("a mirrored pattern");
  const [, , width, height] = picture.source;
  const [x, y] = [start[0] - Math.floor(start[0]), start[1] - Math.floor(start[1])];
  const sheet = repeatedSheet(picture, x > 0 ? 2 : 1, y > 0 ? 2 : 1);
  return {
    ...picture,
    sheet,
    source: [x * width, y * height, width, height],
    tiles,
    edge: "repeat",
  };
}
