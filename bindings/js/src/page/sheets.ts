import { Indescribable } from "./draw";
import type { Point } from "./geometry";
import { readImage, readTexture } from "./pixels";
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
