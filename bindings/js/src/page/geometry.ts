import type { Box } from "../description";

export type { Box };
export type Point = readonly [number, number];
/** a, b, c, d, x and y, as in a 2D canvas. */
export type Matrix = readonly [number, number, number, number, number, number];
/** Where a box's top left, top right, bottom right and bottom left corners go. */
export type Quad = readonly [Point, Point, Point, Point];

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

export const translation = (x: number, y: number): Matrix => [1, 0, 0, 1, x, y];
export const scaling = (x: number, y: number): Matrix => [x, 0, 0, y, 0, 0];

export function rotation(radians: number): Matrix {
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  return [cos, sin, -sin, cos, 0, 0];
}

export function apply([a, b, c, d, left, top]: Matrix, [x, y]: Point): Point {
  return [a * x + c * y + left, b * x + d * y + top];
}

/** The matrix that applies `inner` first. */
export function multiply(outer: Matrix, [a, b, c, d, x, y]: Matrix): Matrix {
  const [p, q, r, s] = outer;
  return [p * a + r * b, q * a + s * b, p * c + r * d, q * c + s * d, ...apply(outer, [x, y])];
}

export function invert([a, b, c, d, x, y]: Matrix): Matrix {
  const area = a * d - b * c;
  return multiply([d / area, -b / area, -c / area, a / area, 0, 0], translation(-x, -y));
}

/** Rounded as by a Float32Array. Far from the origin, that moves a vertex enough to show. */
export function inFloats<Numbers extends readonly number[]>(numbers: Numbers): Numbers {
  return numbers.map(Math.fround) as readonly number[] as Numbers;
}

export function mapQuad([a, b, c, d]: Quad, move: (corner: Point) => Point): Quad {
  return [move(a), move(b), move(c), move(d)];
}

export function cornersOf([x, y, width, height]: Box, matrix = IDENTITY): Quad {
  const [right, bottom] = [x + width, y + height];
  const at = (...corner: Point) => apply(matrix, corner);
  return [at(x, y), at(right, y), at(right, bottom), at(x, bottom)];
}

/** Reads x, y, x, y and so on. */
export function pointsOf(numbers: ArrayLike<number>): Point[] {
  const at = (index: number) => numbers[index] ?? 0;
  return Array.from({ length: numbers.length >> 1 }, (_, i) => [at(2 * i), at(2 * i + 1)]);
}

export function boundsOf(points: readonly Point[]): Box {
  if (points.length === 0) return [0, 0, 0, 0];
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    [left, right] = [Math.min(left, x), Math.max(right, x)];
    [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
  }
  return [left, top, right - left, bottom - top];
}

export function grow([x, y, width, height]: Box, margin: number): Box {
  return [x - margin, y - margin, width + 2 * margin, height + 2 * margin];
}

export function intersect(a: Box, b: Box): Box {
  const [x, y] = [Math.max(a[0], b[0]), Math.max(a[1], b[1])];
  const right = Math.min(a[0] + a[2], b[0] + b[2]);
  const bottom = Math.min(a[1] + a[3], b[1] + b[3]);
  return [x, y, Math.max(right - x, 0), Math.max(bottom - y, 0)];
}

/** True of a box with a NaN in it too, which no GPU draws. */
export const isEmpty = ([, , width, height]: Box) => !(width > 0 && height > 0);

export function isUpright([topLeft, topRight, , bottomLeft]: Quad): boolean {
  return topLeft[1] === topRight[1] && topLeft[0] === bottomLeft[0];
}

/** The matrix that takes the unit square to three corners of the quad. */
export function matrixOf([[x, y], topRight, , bottomLeft]: Quad): Matrix {
  return [topRight[0] - x, topRight[1] - y, bottomLeft[0] - x, bottomLeft[1] - y, x, y];
}
