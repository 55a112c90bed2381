import type Phaser from "phaser";

import { Indescribable } from "../draw";
import type { Picture, Sampler } from "../draw";
import type { Box } from "../geometry";
import { sheetOf } from "../sheets";
import type { Placement } from "./placement";

export type Texture = Phaser.Renderer.WebGL.Wrappers.WebGLTextureWrapper;

/** A part of a texture, as shares of its sides. */
export interface Region {
  u0: number;
  v0: number;
  u1: number;
  v1: number;
}

function samplerOf(gl: WebGLRenderingContext, texture: Texture): Sampler {
  const filters: Partial<Record<number, [Sampler["filter"], Sampler["mipmap"]]>> = {
    [gl.NEAREST]: ["nearest", "none"],
    [gl.LINEAR]: ["linear", "none"],
    [gl.NEAREST_MIPMAP_NEAREST]: ["nearest", "nearest"],
    [gl.LINEAR_MIPMAP_NEAREST]: ["linear", "nearest"],
    [gl.NEAREST_MIPMAP_LINEAR]: ["nearest", "linear"],
    [gl.LINEAR_MIPMAP_LINEAR]: ["linear", "linear"],
  };
  const [filter, mipmap] = filters[texture.minFilter] ?? [];
  if (!filter || !mipmap || filter !== filters[texture.magFilter]?.[0]) {
    throw new Indescribable("two filters on one texture");
  }
  if (texture.wrapS !== texture.wrapT) throw new Indescribable("two wrap modes");
  return { filter, mipmap, edge: texture.wrapS === gl.REPEAT ? "repeat" : "sheet" };
}

export function pictureIn({ renderer: { gl } }: Placement, texture: Texture, source: Box): Picture {
  const { webGLTexture, width, height, pixels, pma, flipY } = texture;
  if (!webGLTexture) throw new Indescribable("a texture that was destroyed");
  const sheet = sheetOf(gl, webGLTexture, [width, height], pma && !flipY ? pixels : null);
  return { sheet, source, ...samplerOf(gl, texture) };
}

export function pictureOf(place: Placement, texture: Texture, { u0, v0, u1, v1 }: Region): Picture {
  const { width, height } = texture;
  return pictureIn(place, texture, [
    u0 * width,
    v0 * height,
    (u1 - u0) * width,
    (v1 - v0) * height,
  ]);
}
