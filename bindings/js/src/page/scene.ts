// Writes draws as a scene file. It names no `engine`: the samplers are read from the live textures,
// and a colour that Pixi's shader multiplies by a render group's must not be rounded to bytes.

import type { Description, Ignorable, Ignored } from "../description";
import { ignoredBox, Indescribable, orIgnored } from "./draw";
import type { Color, Draw, IgnoredDraw, Paint, PaintedDraw, Picture } from "./draw";
import { boundsOf, grow, intersect, isEmpty, isUpright, matrixOf } from "./geometry";
import type { Box, Quad } from "./geometry";
import { pack, readCanvas } from "./pixels";
import type { Gl, Pixels } from "./pixels";
import { toStraightAlpha } from "./sheets";
import type { Sheet } from "./sheets";

/** What an engine should have left on its canvas. */
export interface Drawing {
  gl: Gl;
  samples: number;
  /** As given to `gl.clearColor`. */
  clearColor: Color;
  draws: readonly Draw[];
}

/** Engines hold sources as shares of the sheet, so whole texels come back a little off. */
const TEXEL_PRECISION = 2 ** -20;

/** In pixels. */
const IGNORE_MARGIN = 1;

export const canvasBox = (gl: Gl): Box => [0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight];

function shapeKeys(corners: Quad) {
  const [a, b, c, d, x, y] = matrixOf(corners);
  if (isUpright(corners)) return { rect: [x, y, a, d] };
  const [width, height] = [Math.hypot(a, b), Math.hypot(c, d)];
  const transform = [a / width, b / width, c / height, d / height, x, y];
  return { rect: [0, 0, width, height], transform };
}

/** The shape with a margin, since the engine may have rounded its corners to pixels. */
function marginKeys(corners: Quad) {
  if (isUpright(corners)) return { rect: grow(boundsOf(corners), IGNORE_MARGIN) };
  const [a, b, c, d, x, y] = matrixOf(corners);
  const margin = (IGNORE_MARGIN * Math.SQRT2) / Math.abs(a * d - b * c);
  const [across, down] = [margin * Math.hypot(c, d), margin * Math.hypot(a, b)];
  return { rect: [-across, -down, 1 + 2 * across, 1 + 2 * down], transform: [a, b, c, d, x, y] };
}

function sourceKeys({ sheet, source, transpose = false }: Picture) {
  const exact = (value: number) => Math.round(value / TEXEL_PRECISION) * TEXEL_PRECISION;
  const [x, y, width, height] = source;
  const [left, right] = [exact(Math.min(x, x + width)), exact(Math.max(x, x + width))];
  const [top, bottom] = [exact(Math.min(y, y + height)), exact(Math.max(y, y + height))];
  const box: Box = [left, top, right - left, bottom - top];
  if (isEmpty(box) || left < 0 || top < 0 || right > sheet.width || bottom > sheet.height) {
    throw new Indescribable("a frame that is not a part of its texture");
  }
  const [flipX, flipY] = transpose ? [height < 0, width < 0] : [width < 0, height < 0];
  return {
    source: box,
    transpose: transpose || undefined,
    flip_x: flipX || undefined,
    flip_y: flipY || undefined,
  };
}

/** GPUs make the mips of an odd side in ways of their own. */
function mipmapOf({ sheet, source, tiles = [1, 1], mipmap }: Picture, corners: Quad) {
  const isPowerOfTwo = (side: number) => (side & (side - 1)) === 0;
  if (mipmap === "none" || (isPowerOfTwo(sheet.width) && isPowerOfTwo(sheet.height))) return mipmap;
  const [width, , , height] = matrixOf(corners);
  const isShrunk =
    Math.abs(width) < Math.abs(source[2] * tiles[0]) ||
    Math.abs(height) < Math.abs(source[3] * tiles[1]);
  if (isUpright(corners) && !isShrunk) return "none";
  throw new Indescribable("mips of a texture whose sides are not powers of two");
}

function isInView({ corners, clip }: Draw, canvas: Box): boolean {
  const [a, b, c, d] = matrixOf(corners);
  const area = Math.abs(a * d - b * c);
  const view = clip ? intersect(clip, canvas) : canvas;
  return area > 0 && area < Infinity && !isEmpty(intersect(boundsOf(corners), view));
}

function isNamedBy(name: string, ignorable: Ignorable): boolean {
  if (typeof ignorable === "string") return `/${name}/`.includes(`/${ignorable}/`);
  return ignorable instanceof RegExp && name.search(ignorable) >= 0;
}

class SceneWriter {
  readonly draws: object[] = [];
  readonly names = new Set<string>();
  readonly sheets = new Map<string, Pixels>();
  readonly ignored = new Map<string, Ignored>();
  private readonly files = new Map<string, string | Indescribable>();

  constructor(private readonly isOpaque: boolean) {}

  add(draw: Draw): void {
    const keys = "reason" in draw ? draw : orIgnored(draw, () => this.paintKeys(draw));
    this.names.add(draw.name);
    this.draws.push({
      material: draw.name,
      ...("reason" in keys ? this.ignoreKeys(keys) : keys),
      clip: draw.clip,
    });
  }

  private ignoreKeys({ name, reason, corners }: IgnoredDraw) {
    const key = `${name}\n${reason}`;
    this.ignored.set(key, { name, reason, draws: (this.ignored.get(key)?.draws ?? 0) + 1 });
    return { ...marginKeys(corners), ignore: true };
  }

  private paintKeys({ corners, color, blend, picture }: PaintedDraw) {
    const keys = { ...shapeKeys(corners), base_color: color, blend: this.blendKey(blend) };
    if (!picture) return keys;
    const { filter, edge, tiles } = picture;
    return {
      ...keys,
      ...sourceKeys(picture),
      filter,
      edge,
      mipmap: mipmapOf(picture, corners),
      tiles_x: tiles?.[0],
      tiles_y: tiles?.[1],
      base_color_texture: this.fileOf(picture.sheet),
    };
  }

  private blendKey(blend: Paint["blend"]): Paint["blend"] {
    if (this.isOpaque) return blend === "plus" ? "add" : blend;
    // The engines' blend factors give these modes only over opaque pixels.
    if (blend === "add" || blend === "multiply") {
      throw new Indescribable(`the blend mode ${blend} on a transparent canvas`);
    }
    return blend;
  }

  private fileOf(sheet: Sheet): string {
    const file = this.files.get(sheet.key) ?? this.read(sheet);
    this.files.set(sheet.key, file);
    if (file instanceof Indescribable) throw file;
    return file;
  }

  private read(sheet: Sheet): string | Indescribable {
    const file = `sheet-${this.sheets.size}.png`;
    try {
      this.sheets.set(file, toStraightAlpha(sheet.read()));
      return file;
    } catch (error) {
      if (error instanceof Indescribable) return error;
      throw error;
    }
  }
}

/** One frame and its scene, all read at once, so that the game cannot move on in between. */
export class Snapshot {
  readonly isBlank: boolean;
  private readonly frame: Pixels;
  private readonly writer: SceneWriter;
  private readonly scene: object;

  constructor({ gl, samples, clearColor, draws }: Drawing, ignore: readonly Ignorable[]) {
    this.frame = readCanvas(gl);
    const canvas = canvasBox(gl);
    const [red, green, blue, alpha] = clearColor;
    const isOpaque = !gl.getContextAttributes()?.alpha;
    const writer = (this.writer = new SceneWriter(isOpaque));
    // Neither engine premultiplies its clear colour, so the colour may exceed the alpha.
    if (!isOpaque && red + green + blue > 0) {
      writer.draws.push({ rect: canvas, base_color: [red, green, blue], blend: "add" });
    }

    const seen = draws.filter((draw) => "reason" in draw || draw.color[3] > 0);
    const inView = seen.filter((draw) => isInView(draw, canvas));
    const reason = "named in `ignore`";
    for (const draw of inView) {
      writer.add(ignore.some((name) => isNamedBy(draw.name, name)) ? { ...draw, reason } : draw);
    }
    for (const box of ignore) {
      if (typeof box === "string" || box instanceof RegExp) continue;
      writer.add(ignoredBox(box.join(), box, reason));
    }

    this.isBlank = inView.length === 0;
    this.scene = {
      version: 1,
      size: canvas.slice(2),
      samples,
      background: isOpaque ? [red, green, blue] : [0, 0, 0, alpha],
      // A report calls a draw by its material's name.
      materials: Object.fromEntries([...writer.names].map((name) => [name, {}])),
      draws: writer.draws,
    };
  }

  async describe(): Promise<Description> {
    const sheets: Description["sheets"] = {};
    for (const [file, pixels] of this.writer.sheets) sheets[file] = await pack(pixels);
    const ignored = [...this.writer.ignored.values()];
    return { scene: JSON.stringify(this.scene), sheets, frame: await pack(this.frame), ignored };
  }
}
