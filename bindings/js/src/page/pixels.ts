// Pixels are read through WebGL alone: a 2D canvas would premultiply them, and lose colours.

import type { PackedImage } from "../description";
import { Indescribable } from "./draw";

const MAX_ARGUMENTS = 1 << 13;

export type Gl = WebGLRenderingContext | WebGL2RenderingContext;

/** RGBA8, top row first. */
export interface Pixels {
  width: number;
  height: number;
  bytes: Uint8Array;
}

export function rowOf({ width, bytes }: Pixels, y: number): Uint8Array {
  return bytes.subarray(4 * width * y, 4 * width * (y + 1));
}

export function blankPixels(width: number, height: number): Pixels {
  return { width, height, bytes: new Uint8Array(4 * width * height) };
}

/** With no texture, reads the canvas. The engine's bindings are put back, as it caches them. */
export function readTexture(
  gl: Gl,
  texture: WebGLTexture | null,
  width: number,
  height: number,
): Pixels {
  const [target, binding] =
    "READ_FRAMEBUFFER" in gl
      ? [gl.READ_FRAMEBUFFER, gl.READ_FRAMEBUFFER_BINDING]
      : [gl.FRAMEBUFFER, gl.FRAMEBUFFER_BINDING];
  const bound = gl.getParameter(binding) as WebGLFramebuffer | null;
  const framebuffer = texture && gl.createFramebuffer();
  gl.bindFramebuffer(target, framebuffer);
  try {
    if (texture) {
      gl.framebufferTexture2D(target, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
      if (gl.checkFramebufferStatus(target) !== gl.FRAMEBUFFER_COMPLETE) {
        throw new Indescribable("a texture that cannot be read");
      }
    }
    const pixels = blankPixels(width, height);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels.bytes);
    return pixels;
  } finally {
    gl.bindFramebuffer(target, bound);
    gl.deleteFramebuffer(framebuffer);
  }
}

export function readCanvas(gl: Gl): Pixels {
  const bottomUp = readTexture(gl, null, gl.drawingBufferWidth, gl.drawingBufferHeight);
  const { width, height } = bottomUp;
  const pixels = blankPixels(width, height);
  for (let y = 0; y < height; y++) rowOf(pixels, y).set(rowOf(bottomUp, height - 1 - y));
  return pixels;
}

let ownContext: WebGLRenderingContext | null = null;

/** Premultiplies an image in a context of our own, so that a wrong upload by the game shows. */
export function readImage(image: TexImageSource, width: number, height: number): Pixels {
  if (!ownContext || ownContext.isContextLost()) {
    ownContext = new OffscreenCanvas(1, 1).getContext("webgl", { antialias: false });
  }
  const gl = ownContext;
  if (!gl) throw new Error("tileref: cannot make a WebGL context to read images with");
  const texture = gl.createTexture();
  try {
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
    return readTexture(gl, texture, width, height);
  } finally {
    gl.deleteTexture(texture);
  }
}

function toBase64(chunks: readonly Uint8Array[]): string {
  let text = "";
  for (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += MAX_ARGUMENTS) {
      text += String.fromCharCode(...chunk.subarray(at, at + MAX_ARGUMENTS));
    }
  }
  return btoa(text);
}

/** Avoids blobs, each step of which waits its turn behind a frame of the game. */
export async function pack(pixels: Pixels): Promise<PackedImage> {
  const { width, height } = pixels;
  const stride = 1 + 4 * width;
  const rows = new Uint8Array(stride * height);
  for (let y = 0; y < height; y++) rows.set(rowOf(pixels, y), y * stride + 1);

  const { writable, readable } = new CompressionStream("deflate");
  const [writer, reader] = [writable.getWriter(), readable.getReader()];
  void writer.write(rows).then(() => writer.close());
  const chunks: Uint8Array[] = [];
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    chunks.push(next.value);
  }
  return { width, height, rows: toBase64(chunks) };
}
