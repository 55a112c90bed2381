import { cornersOf, multiply, rotation, translation } from "./geometry";
import type { Matrix, Point, Quad } from "./geometry";

/** The longest mitre that is allowed for, in widths of the line. It is Pixi's default limit. */
const MAX_MITRE = 10;

const direction = (from: Point, to: Point) => Math.atan2(to[1] - from[1], to[0] - from[0]);

/** How far a join may reach past `corner`, in widths of the line. */
function reach(from: Point, corner: Point, to: Point | undefined): number {
  const turn = to ? direction(corner, to) - direction(from, corner) : 0;
  return Math.min(Math.max(Math.abs(Math.tan(turn / 2)), 1), MAX_MITRE);
}

/**
 * A quad for each side of a path, which together cover its stroke whatever the caps, joins and
 * alignment. One box would not do: a border around the screen would hide the whole frame.
 */
export function coverStroke(path: readonly Point[], width: number, matrix: Matrix): Quad[] {
  const isSame = (a: Point, b?: Point) => a[0] === b?.[0] && a[1] === b[1];
  const points = path.filter((point, index) => !isSame(point, path[index - 1]));
  const isClosed = points[0] !== undefined && isSame(points[0], points.at(-1));
  return points.flatMap((from, index) => {
    const to = points[index + 1];
    if (!to) return [];
    const before = reach(to, from, points[index - 1] ?? (isClosed ? points.at(-2) : undefined));
    const after = reach(from, to, points[index + 2] ?? (isClosed ? points[1] : undefined));
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]) + (before + after) * width;
    const along = multiply(translation(...from), rotation(direction(from, to)));
    return [cornersOf([-before * width, -width, length, 2 * width], multiply(matrix, along))];
  });
}

export const closed = (path: readonly Point[]): Point[] => [...path, ...path.slice(0, 1)];
