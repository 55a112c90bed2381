// The draws that both engines' objects are turned into.

import { cornersOf, matrixOf } from "./geometry";
import type { Box, Point, Quad } from "./geometry";
import type { Sheet } from "./sheets";

/** Straight red, green, blue and alpha, from 0 to 1. */
export type Color = readonly [number, number, number, number];

export interface Sampler {
  filter: "linear" | "nearest";
  mipmap: "linear" | "nearest" | "none";
  edge: "cell" | "sheet" | "repeat";
}

export interface Picture extends Sampler {
  sheet: Sheet;
  /** In texels. A negative side mirrors it. */
  source: Box;
  /** Whether the source's x runs down the quad. */
  transpose?: boolean;
  /** How often the source repeats across and down. */
  tiles?: Point;
}

export interface Paint {
  color: Color;
  blend: "over" | "add" | "plus" | "multiply" | "screen";
  picture?: Picture;
}

interface Shape {
  /** The object's name, after those of its ancestors and slashes. */
  name: string;
  /** In the canvas's pixels, like `clip`. */
  corners: Quad;
  clip?: Box;
}

export type PaintedDraw = Shape & Paint;
export type IgnoredDraw = Shape & { reason: string };
export type Draw = PaintedDraw | IgnoredDraw;

/** Thrown with the reason why a scene cannot express a draw. */
export class Indescribable extends Error {}

export function ignored(name: string, corners: Quad, reason: string): IgnoredDraw {
  return { name, corners, reason };
}

export function ignoredBox(name: string, box: Box, reason: string): IgnoredDraw {
  return ignored(name, cornersOf(box), reason);
}

/** What `describe` returns, or if that proves indescribable, an ignored draw of the same shape. */
export function orIgnored<Result>(shape: Shape, describe: () => Result): Result | IgnoredDraw {
  try {
    return describe();
  } catch (error) {
    if (!(error instanceof Indescribable)) throw error;
    return { ...shape, reason: error.message };
  }
}

export function painted(name: string, corners: Quad, paint: () => Paint): Draw {
  return orIgnored({ name, corners }, () => ({ name, corners, ...paint() }));
}

/** As in a vertex of both engines, which truncate alpha to a byte. */
export function vertexColor(rgb: number, alpha: number): Color {
  const byte = (value: number) => (value & 0xff) / 255;
  return [byte(rgb >> 16), byte(rgb >> 8), byte(rgb), byte(alpha * 255)];
}

/** For quads whose corners were rounded one by one, which bends those that are turned. */
export function requireParallelogram(corners: Quad): void {
  const [a, b, c, d, x, y] = matrixOf(corners);
  if (corners[2][0] !== x + a + c || corners[2][1] !== y + b + d) {
    throw new Indescribable("bent by roundPixels");
  }
}

export function childName(parent: string, name: string): string {
  return parent && name ? `${parent}/${name}` : parent || name;
}
