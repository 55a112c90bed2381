import type Phaser from "phaser";

import { ignored, Indescribable, painted, vertexColor } from "../draw";
import type { Color, Draw } from "../draw";
import {
  boundsOf,
  cornersOf,
  grow,
  IDENTITY,
  pointsOf,
  rotation,
  scaling,
  translation,
} from "../geometry";
import type { Matrix, Point } from "../geometry";
import { closed, coverStroke } from "../outline";
import { alphaOf, blendOf, canvasMatrix, product } from "./placement";
import type { Placement } from "./placement";

/** The commands of a Graphics by their codes, with how many numbers follow each. */
const COMMANDS = {
  0: ["arc", 7],
  1: ["beginPath", 0],
  2: ["closePath", 0],
  3: ["fillRect", 4],
  4: ["lineTo", 2],
  5: ["moveTo", 2],
  6: ["lineStyle", 3],
  7: ["fillStyle", 2],
  8: ["fillPath", 0],
  9: ["strokePath", 0],
  10: ["fillTriangle", 6],
  11: ["strokeTriangle", 6],
  14: ["save", 0],
  15: ["restore", 0],
  16: ["translate", 2],
  17: ["scale", 2],
  18: ["rotate", 1],
  21: ["fillGradient", 8],
  22: ["lineStyle", 6],
} as const;

interface Path {
  points: Point[];
  /** An arc is kept only as the square around its circle. */
  hasArc: boolean;
  /** Each point keeps the width that was set when it was added. This is the greatest. */
  lineWidth: number;
}

/** Follows the commands. Flat rectangles are described, and the rest is covered. */
class Pen {
  readonly draws: Draw[] = [];
  private paths: Path[] = [];
  private lineWidth = 1;
  private fill?: Color;
  private own = IDENTITY;
  private readonly saved: Matrix[] = [];

  constructor(
    private readonly place: Placement,
    private readonly base: Matrix,
    private readonly alpha: number,
  ) {}

  arc(x = 0, y = 0, radius = 0) {
    this.extend(cornersOf(grow([x, y, 0, 0], radius))).hasArc = true;
  }
  beginPath() {
    this.paths = [];
  }
  closePath() {
    this.extend(this.paths.at(-1)?.points.slice(0, 1) ?? []);
  }
  lineTo(x = 0, y = 0) {
    this.extend([[x, y]]);
  }
  moveTo(x = 0, y = 0) {
    this.paths.push({ points: [[x, y]], hasArc: false, lineWidth: this.lineWidth });
  }

  lineStyle(width = 1) {
    this.lineWidth = width;
  }
  fillStyle(color = 0, alpha = 1) {
    this.fill = vertexColor(color, alpha * this.alpha);
  }
  fillGradient() {
    this.fill = undefined;
  }

  fillRect(x = 0, y = 0, width = 0, height = 0) {
    const { place } = this;
    const color = place.isStencil ? vertexColor(0, 1) : this.fill;
    const draw = painted(place.name, cornersOf([x, y, width, height], this.matrix), () => {
      // With no style of its own, a fill takes whatever was drawn last.
      if (!color) throw new Indescribable("a fill that is not a flat rectangle");
      return { color, blend: blendOf(place) };
    });
    this.draws.push(draw);
  }
  fillPath() {
    for (const { points } of this.paths) this.coverFill(points);
  }
  fillTriangle(...numbers: number[]) {
    this.coverFill(pointsOf(numbers));
  }
  strokePath() {
    for (const path of this.paths) this.coverStroke(path);
  }
  strokeTriangle(...numbers: number[]) {
    this.coverStroke({ points: closed(pointsOf(numbers)), hasArc: false, lineWidth: 0 });
  }

  save() {
    this.saved.push(this.own);
  }
  restore() {
    this.own = this.saved.pop() ?? IDENTITY;
  }
  translate(x = 0, y = 0) {
    this.own = product(this.own, translation(x, y));
  }
  scale(x = 1, y = 1) {
    this.own = product(this.own, scaling(x, y));
  }
  rotate(radians = 0) {
    this.own = product(this.own, rotation(radians));
  }

  private get matrix(): Matrix {
    return product(this.base, this.own);
  }

  private extend(points: readonly Point[]): Path {
    const path = this.paths.pop() ?? { points: [], hasArc: false, lineWidth: 0 };
    path.points.push(...points);
    path.lineWidth = Math.max(path.lineWidth, this.lineWidth);
    this.paths.push(path);
    return path;
  }

  private coverFill(points: readonly Point[]) {
    const corners = cornersOf(boundsOf(points), this.matrix);
    this.draws.push(ignored(this.place.name, corners, "a fill that is not a flat rectangle"));
  }

  private coverStroke({ points, hasArc, lineWidth }: Path) {
    const width = Math.max(lineWidth, this.lineWidth);
    const quads = hasArc
      ? [cornersOf(grow(boundsOf(points), width), this.matrix)]
      : coverStroke(points, width, this.matrix);
    for (const quad of quads) this.draws.push(ignored(this.place.name, quad, "a stroke"));
  }
}

export function describeGraphics(graphics: Phaser.GameObjects.Graphics, place: Placement): Draw[] {
  const pen = new Pen(place, canvasMatrix(place, graphics), alphaOf(place, graphics.alpha));
  const buffer = graphics.commandBuffer as number[];
  for (let at = 0; at < buffer.length;) {
    const [command, count] = COMMANDS[buffer[at++] as keyof typeof COMMANDS];
    const run: (...numbers: number[]) => void = pen[command].bind(pen);
    run(...buffer.slice(at, at + count));
    at += count;
  }
  return pen.draws;
}
