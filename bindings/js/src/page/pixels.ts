// Pixels are read through WebGL alone: a 2D canvas would premultiply them, and lose colours.

import type { PackedImage } from "../description";
import { Indescribable } from "./draw";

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

/** Reads the texture, or the canvas. The engine's bindings are put back, as it caches them. */
function read(gl: Gl, texture: WebGLTexture | null, width: number, height: number): Pixels {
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

export function readTexture(gl: Gl, texture: WebGLTexture, width: number, height: number): Pixels {
  return read(gl, texture, width, height);
}

export function readCanvas(gl: Gl): Pixels {
  const bottomUp = read(gl, null, gl.drawingBufferWidth, gl.drawingBufferHeight);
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
    return read(gl, texture, width, height);
  } finally {
    gl.deleteTexture(texture);
  }
}

export async function pack(pixels: Pixels): Promise<PackedImage> {
  const { width, height } = pixels;
  const stride = 1 + 4 * width;
  const rows = new Uint8Array(stride * height);
  for (let y = 0; y < height; y++) rows.set(rowOf(pixels, y), y * stride + 1);
  const deflated = new Blob([rows]).stream().pipeThrough(new CompressionStream("deflate"));
  const reader = new FileReader();
  reader.readAsDataURL(await new Response(deflated).blob());
  await new Promise((resolve) => (reader.onloadend = resolve));
  const url = reader.result as string;
  return { width, height, rows: url.slice(url.indexOf(",") + 1) };
}
