// Where Phaser puts an object. Its matrices are single floats, and under roundPixels their last bit
// can move a sprite by a pixel, so every product is rounded here as well.

import type Phaser from "phaser";

import { Indescribable, vertexColor } from "../draw";
import type { Color, Paint } from "../draw";
import { cornersOf, inFloats, mapQuad, multiply, translation } from "../geometry";
import type { Box, Matrix, Point, Quad } from "../geometry";

export type Renderer = Phaser.Renderer.WebGL.WebGLRenderer;
export type Camera = Phaser.Cameras.Scene2D.Camera;

/** By Phaser's numbers for them. */
const BLENDS = ["over", "add", "multiply", "screen"] as const;

export interface Placement {
  renderer: Renderer;
  camera: Camera;
  cameraMatrix: Matrix;
  name: string;
  /** The product of the containers around the object, if there are any. */
  parent?: Matrix;
  /** These two are inherited, and do not include the object's own. */
  alpha: number;
  scrollFactor: Point;
  blendMode: number;
  /** Whether it is drawn as a mask, where colours do not matter. */
  isStencil?: boolean;
}

export interface Pose {
  x: number;
  y: number;
  rotation: number;
  scaleX: number;
  scaleY: number;
}

export interface Scrolled {
  scrollFactorX: number;
  scrollFactorY: number;
}

export function product(first: Matrix, ...others: Matrix[]): Matrix {
  return others.reduce((outer, inner) => inFloats(multiply(outer, inner)), first);
}

export function poseMatrix({ x, y, rotation, scaleX, scaleY }: Pose): Matrix {
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  return inFloats([cos * scaleX, sin * scaleX, -sin * scaleY, cos * scaleY, x, y]);
}

export function scrollOf({ camera, scrollFactor }: Placement, object: Scrolled): Point {
  return [
    camera.scrollX * (object.scrollFactorX * scrollFactor[0]),
    camera.scrollY * (object.scrollFactorY * scrollFactor[1]),
  ];
}

/** From inside the containers whose product is `parent`, to the canvas. */
export function viewMatrix(place: Placement, object: Scrolled, parent: Matrix): Matrix {
  const [x, y] = scrollOf(place, object);
  return product(multiply(place.cameraMatrix, translation(-x, -y)), parent);
}

export function canvasMatrix(
  place: Placement,
  object: Scrolled & Pose,
  pose: Pose = object,
): Matrix {
  const own = poseMatrix(pose);
  if (place.parent) return product(viewMatrix(place, object, place.parent), own);
  const [a, b, c, d, x, y] = own;
  const [scrollX, scrollY] = scrollOf(place, object);
  return product(place.cameraMatrix, inFloats([a, b, c, d, x - scrollX, y - scrollY]));
}

/** Moves the whole quad so that its first corner is on a pixel's. */
export function snapped(corners: Quad): Quad {
  const [left, top] = corners[0];
  const [right, down] = [Math.floor(left + 0.5) - left, Math.floor(top + 0.5) - top];
  return mapQuad(corners, ([x, y]) => [x + right, y + down]);
}

/** The quad of a sprite, a text or a tile, which are the objects that roundPixels moves whole. */
export function spriteCorners(
  place: Placement,
  object: Scrolled & Pose,
  pose: Pose,
  box: Box,
): Quad {
  const camera: { roundPixels: boolean; renderRoundPixels?: boolean } = place.camera;
  // In later versions, a zoom that is not whole turns the second rounding off.
  const { roundPixels, renderRoundPixels = roundPixels } = camera;
  const floored = roundPixels ? { ...pose, x: Math.floor(pose.x), y: Math.floor(pose.y) } : pose;
  const corners = cornersOf(box, canvasMatrix(place, object, floored));
  return renderRoundPixels ? snapped(corners) : corners;
}

/** A plain copy, since some of these are getters. */
export function poseOf({ x, y, rotation, scaleX, scaleY }: Pose): Pose {
  return { x, y, rotation, scaleX, scaleY };
}

/** The object's alpha with what it inherits, multiplied in Phaser's order. */
export function alphaOf(place: Placement, alpha: number): number {
  return place.camera.alpha * (alpha * place.alpha);
}

export function blendOf({ blendMode }: Placement): Paint["blend"] {
  const blend = BLENDS[blendMode];
  if (!blend) throw new Indescribable(`the blend mode ${blendMode}`);
  return blend;
}

export function tintColor(tint: number, alpha: number, isFill: boolean): Color {
  if (isFill) throw new Indescribable("a tint that fills");
  return vertexColor(tint, alpha);
}

type Tinted = Phaser.GameObjects.Components.Tint & Phaser.GameObjects.Components.Alpha;

export function colorOf(place: Placement, object: Tinted): Color {
  const { tintTopLeft: tint, alphaTopLeft: alpha } = object;
  const tints = [object.tintTopRight, object.tintBottomLeft, object.tintBottomRight];
  const alphas = [object.alphaTopRight, object.alphaBottomLeft, object.alphaBottomRight];
  if (tints.some((other) => other !== tint) || alphas.some((other) => other !== alpha)) {
    throw new Indescribable("corners of different colours");
  }
  return tintColor(tint, alphaOf(place, alpha), object.tintFill);
}
