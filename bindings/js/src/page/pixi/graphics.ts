import type { GraphicsContext, GraphicsInstructions, Polygon, Rectangle } from "pixi.js";
import type { ShapePrimitive } from "pixi.js";

import { ignored, vertexColor } from "../draw";
import type { Color, Draw } from "../draw";
import { cornersOf, grow, multiply, pointsOf } from "../geometry";
import type { Box, Matrix, Quad } from "../geometry";
import { closed, coverStroke } from "../outline";
import { colorOf, combine, drawBox, fromPixi } from "./placement";
import { multiplyColors, NEUTRAL, toCanvas } from "./placement";
import type { Placement } from "./placement";
import { pictureOf } from "./textures";

export const boxOfRectangle = ({ x, y, width, height }: Rectangle): Box => [x, y, width, height];

function strokeQuads(shape: ShapePrimitive, width: number, matrix: Matrix): Quad[] {
  const bounds = boxOfRectangle(shape.getBounds());
  if (shape.type === "rectangle") return coverStroke(closed(cornersOf(bounds)), width, matrix);
  if (shape.type !== "polygon") return [cornersOf(grow(bounds, 2 * width), matrix)];
  const { points, closePath } = shape as Polygon;
  return coverStroke(closePath ? closed(pointsOf(points)) : pointsOf(points), width, matrix);
}

function describeInstruction(
  instruction: GraphicsInstructions,
  place: Placement,
  colorFor: (tint: number, alpha: number) => Color,
): Draw[] {
  if (instruction.action === "texture") {
    const { image, dx, dy, dw, dh, transform, style, alpha } = instruction.data;
    const picture = () => pictureOf(place.renderer, image);
    const look = { picture, color: colorFor(style, alpha), matrix: fromPixi(transform) };
    return [drawBox(place, [dx, dy, dw, dh], look)];
  }
  const { path, hole, style } = instruction.data;
  const paths = hole && instruction.action === "stroke" ? [path, hole] : [path];
  const primitives = paths.flatMap(({ shapePath }) => shapePath.shapePrimitives);
  return primitives.flatMap(({ shape, transform, holes }) => {
    const [box, matrix] = [boxOfRectangle(shape.getBounds()), fromPixi(transform)];
    if (instruction.action === "stroke") {
      // Pixi transforms a path's points, but not the width of its line.
      const toPixels = multiply(place.group.matrix, place.local.matrix);
      const [a, b, c, d] = matrix;
      const leastScale = Math.abs(a * d - b * c) / Math.max(Math.hypot(a, b), Math.hypot(c, d));
      const width = instruction.data.style.width / leastScale;
      const quads = strokeQuads(shape, width, multiply(toPixels, matrix));
      return quads.map((quad) => ignored(place.name, quad, "a stroke"));
    }
    if (shape.type !== "rectangle" || hole || holes?.length || style.texture?.label !== "WHITE") {
      return ignored(
        place.name,
        toCanvas(place, box, matrix),
        "a fill that is not a flat rectangle",
      );
    }
    if (!(box[2] > 0 && box[3] > 0)) return [];
    return drawBox(place, box, { color: colorFor(style.color, style.alpha), matrix });
  });
}

export function describeGraphics(context: GraphicsContext, place: Placement): Draw[] {
  // Pixi multiplies colours in bytes for a small drawing, and in its shader for a large one.
  const isSmall = place.renderer.graphicsContext.updateGpuContext(context).isBatchable;
  const colorFor = (tint: number, alpha: number) =>
    isSmall
      ? colorOf({ ...place, local: combine(place.local, { ...NEUTRAL, tint, alpha }) })
      : multiplyColors(colorOf(place), vertexColor(tint, alpha));
  return context.instructions.flatMap((step) => describeInstruction(step, place, colorFor));
}
