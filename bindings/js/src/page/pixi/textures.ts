import type { Texture, TextureSource, WebGLRenderer } from "pixi.js";

import { Indescribable } from "../draw";
import type { Picture, Sampler } from "../draw";
import type { Box } from "../geometry";
import { sheetOf } from "../sheets";

function samplerOf({ style, mipLevelCount, autoGenerateMipmaps }: TextureSource): Sampler {
  const { minFilter, magFilter = "linear", mipmapFilter = "linear" } = style;
  const repeats = style.addressModeU === "repeat";
  if (minFilter !== magFilter) throw new Indescribable("two filters on one texture");
  if (repeats !== (style.addressModeV === "repeat")) throw new Indescribable("two wrap modes");
  if (style.maxAnisotropy > 1) throw new Indescribable("an anisotropic filter");
  if (mipLevelCount > 1 && !autoGenerateMipmaps) throw new Indescribable("mips of its own");
  return {
    filter: magFilter,
    mipmap: mipLevelCount > 1 ? mipmapFilter : "none",
    // Within the sheet, a mirrored repeat reads the same texels as a clamp.
    edge: repeats ? "repeat" : "sheet",
  };
}

/** Pixi's `rotate` numbers the symmetries of an octagon. The even ones are a square's. */
function oriented(
  [x, y, width, height]: Box,
  rotate: number,
): Pick<Picture, "source" | "transpose"> {
  if (rotate % 2 !== 0) throw new Indescribable("a frame that is turned by 45 degrees");
  const fromRight = [2, 4, 12, 14].includes(rotate);
  const fromBottom = [4, 6, 8, 14].includes(rotate);
  const source: Box = [
    fromRight ? x + width : x,
    fromBottom ? y + height : y,
    fromRight ? -width : width,
    fromBottom ? -height : height,
  ];
  return { source, transpose: rotate % 4 !== 0 };
}

export function pictureIn(
  renderer: WebGLRenderer,
  source: TextureSource,
  texels: Box,
  rotate = 0,
): Picture {
  if (source.alphaMode === "no-premultiply-alpha") throw new Indescribable("straight alpha");
  if (!/^(rgba|bgra)8unorm$/.test(source.format)) {
    throw new Indescribable(`the texture format ${source.format}`);
  }
  const { texture } = renderer.texture.getGlSource(source);
  const image: unknown = source.alphaMode === "premultiplied-alpha" ? null : source.resource;
  const sheet = sheetOf(renderer.gl, texture, [source.pixelWidth, source.pixelHeight], image);
  return { sheet, ...samplerOf(source), ...oriented(texels, rotate) };
}

export function pictureOf(renderer: WebGLRenderer, { source, frame, rotate }: Texture): Picture {
  const [across, down] = [source.pixelWidth / source.width, source.pixelHeight / source.height];
  const texels: Box = [frame.x * across, frame.y * down, frame.width * across, frame.height * down];
  return pictureIn(renderer, source, texels, rotate);
}

/** What an atlas left of a texture when it trimmed the clear border off. */
export function keptPartOf(texture: Texture): Box {
  const trim = texture.trim as Texture["trim"] | undefined;
  return trim ? [trim.x, trim.y, trim.width, trim.height] : [0, 0, texture.width, texture.height];
}

/** Where that part lies around the anchor. */
export function boxOf(texture: Texture, anchor: { x: number; y: number }): Box {
  const [x, y, width, height] = keptPartOf(texture);
  const { orig } = texture;
  return [x - anchor.x * orig.width, y - anchor.y * orig.height, width, height];
}
