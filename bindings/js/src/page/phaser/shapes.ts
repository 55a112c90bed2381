import type Phaser from "phaser";

import { ignored, painted, vertexColor } from "../draw";
import type { Draw } from "../draw";
import { has } from "../game";
import { boundsOf, cornersOf, grow, multiply, pointsOf, translation } from "../geometry";
import type { Box, Point } from "../geometry";
import { closed, coverStroke } from "../outline";
import { alphaOf, blendOf, canvasMatrix } from "./placement";
import type { Placement } from "./placement";

type Shape = Phaser.GameObjects.Shape;

/** A box around any shape, from its top left corner. */
function reachOf(shape: Shape): Box {
  const { width, height, pathData, lineWidth } = shape;
  const geometry: unknown = shape.geom;
  // An isometric solid is drawn upward from its position, whatever its origin.
  if (has(shape as unknown, "fillTop")) return grow([0, 0, width, height], width + height);
  const points: Point[] = [[0, 0], [width, height], ...pointsOf(pathData)];
  if (has(geometry, "x1", "y1", "x2", "y2")) {
    points.push(...pointsOf([geometry.x1, geometry.y1, geometry.x2, geometry.y2].map(Number)));
  }
  const ends = has(shape, "_startWidth", "_endWidth") ? [shape._startWidth, shape._endWidth] : [];
  return grow(boundsOf(points), Math.max(shape.isStroked ? lineWidth : 0, ...ends.map(Number)));
}

export function describeShape(shape: Shape, place: Placement): Draw[] {
  const origin = translation(-shape.displayOriginX, -shape.displayOriginY);
  const matrix = multiply(canvasMatrix(place, shape), origin);
  const { isRounded } = shape as { isRounded?: boolean };
  const isRectangle = isRounded === undefined ? shape.type === "Rectangle" : !isRounded;
  if (!isRectangle) {
    return [ignored(place.name, cornersOf(reachOf(shape), matrix), "a shape that is no rectangle")];
  }
  const box: Box = [0, 0, shape.width, shape.height];
  const fill = painted(place.name, cornersOf(box, matrix), () => ({
    color: vertexColor(shape.fillColor, shape.fillAlpha * alphaOf(place, shape.alpha)),
    blend: blendOf(place),
  }));
  const stroke = shape.isStroked
    ? coverStroke(closed(pointsOf(shape.pathData)), shape.lineWidth, matrix)
    : [];
  return [
    ...(shape.isFilled ? [fill] : []),
    ...stroke.map((quad) => ignored(place.name, quad, "a stroke")),
  ];
}
