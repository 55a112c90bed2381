// What a container inherits, worked out from its ancestors' own properties and not from Pixi's
// cached results, so that a stale cache shows.

import type {
  BLEND_MODES,
  Container,
  Matrix as PixiMatrix,
  PointData,
  WebGLRenderer,
} from "pixi.js";

import {
  childName,
  ignored,
  Indescribable,
  painted,
  requireParallelogram,
  vertexColor,
} from "../draw";
import type { Color, Draw, Paint, Picture } from "../draw";
import { has } from "../game";
import { apply, cornersOf, IDENTITY, inFloats, mapQuad, multiply } from "../geometry";
import type { Box, Matrix, Point, Quad } from "../geometry";

const WHITE = 0xffffff;
/** Visible, renderable and not culled. */
const SHOWN = 0b111;
/** Nearer than this to a half, in pixels, the float error of the shader decides the rounding. */
const ROUNDING_DOUBT = 1 / 512;
const DEFAULT_LABELS = new Set(["Sprite", "TilingSprite", "NineSliceSprite", "Graphics", "Mesh"]);

export interface Inherited {
  matrix: Matrix;
  tint: number;
  alpha: number;
}

export interface Placement {
  renderer: WebGLRenderer;
  name: string;
  /** Within the nearest render group. Pixi works this into the vertices. */
  local: Inherited;
  /** Of that group on the canvas. Pixi's shader applies this. */
  group: Inherited;
  blend: BLEND_MODES;
  visible: boolean;
  roundPixels: boolean;
}

export const NEUTRAL: Inherited = { matrix: IDENTITY, tint: WHITE, alpha: 1 };

export function fromPixi(matrix?: PixiMatrix | null): Matrix {
  return matrix ? [matrix.a, matrix.b, matrix.c, matrix.d, matrix.tx, matrix.ty] : IDENTITY;
}

function multiplyTints(first: number, second: number): number {
  const channel = (shift: number) =>
    Math.trunc((((first >> shift) & 0xff) * ((second >> shift) & 0xff)) / 255) << shift;
  return channel(16) | channel(8) | channel(0);
}

export function combine(outer: Inherited, inner: Inherited): Inherited {
  return {
    matrix: multiply(outer.matrix, inner.matrix),
    tint: multiplyTints(outer.tint, inner.tint),
    alpha: Math.min(Math.max(outer.alpha * inner.alpha, 0), 1),
  };
}

interface Pose {
  position: PointData;
  rotation: number;
  skew: PointData;
  scale: PointData;
  pivot: PointData;
  origin?: PointData;
}

export function poseMatrix(pose: Pose): Matrix {
  const { position, rotation, skew, scale, pivot, origin = { x: 0, y: 0 } } = pose;
  const [xAngle, yAngle] = [rotation + skew.y, rotation - skew.x];
  const [a, b] = [Math.cos(xAngle) * scale.x, Math.sin(xAngle) * scale.x];
  const [c, d] = [-Math.sin(yAngle) * scale.y, Math.cos(yAngle) * scale.y];
  const aboutOrigin: Matrix = [a, b, c, d, position.x + origin.x, position.y + origin.y];
  return [a, b, c, d, ...apply(aboutOrigin, [-pivot.x - origin.x, -pivot.y - origin.y])];
}

/** Read from the fields behind the accessors, which games' subclasses override for their own ends. */
function ownOf(container: Container): Inherited {
  const { _rotation } = container as unknown as { _rotation: number };
  const { _position, _skew, _scale, _pivot, _origin, localColor: bgr } = container;
  return {
    matrix: poseMatrix({
      position: _position,
      rotation: _rotation,
      skew: _skew,
      scale: _scale,
      pivot: _pivot,
      origin: _origin,
    }),
    tint: ((bgr & 0xff) << 16) | (bgr & 0xff00) | (bgr >> 16),
    alpha: container.localAlpha,
  };
}

/** The label that the game gave it, or "". */
export function labelOf({ label }: Container): string {
  return label && !DEFAULT_LABELS.has(label) ? label : "";
}

export function placeIn(parent: Placement, child: Container, matrix?: Matrix): Placement {
  const own = ownOf(child);
  return {
    ...parent,
    name: childName(parent.name, labelOf(child)),
    local: combine(parent.local, { ...own, matrix: matrix ?? own.matrix }),
    blend: child.localBlendMode === "inherit" ? parent.blend : child.localBlendMode,
    visible: parent.visible && child.localDisplayStatus === SHOWN,
    roundPixels:
      parent.renderer.roundPixels || (has(child, "_roundPixels") && !!child._roundPixels),
  };
}

/** What the children of a render group inherit. A blend mode does not reach them. */
export function asGroup(place: Placement): Placement {
  return { ...place, local: NEUTRAL, group: combine(place.group, place.local), blend: "normal" };
}

export function toCanvas({ local, group }: Placement, box: Box, inner = IDENTITY): Quad {
  const vertices = cornersOf(box, multiply(local.matrix, inner));
  return mapQuad(vertices, (vertex) => apply(group.matrix, inFloats(vertex)));
}

export function multiplyColors(a: Color, b: Color): Color {
  return [a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]];
}

export function colorOf({ local, group }: Placement): Color {
  return multiplyColors(vertexColor(local.tint, local.alpha), vertexColor(group.tint, group.alpha));
}

function blendOf({ blend }: Placement): Paint["blend"] {
  if (blend === "normal") return "over";
  if (blend === "add") return "plus";
  if (blend === "multiply" || blend === "screen") return blend;
  throw new Indescribable(`the blend mode ${blend}`);
}

/** A box in the object's own space, flat or with a picture. */
export function drawBox(
  place: Placement,
  box: Box,
  look: { picture?: () => Picture; color?: Color; matrix?: Matrix },
): Draw {
  const exact = toCanvas(place, box, look.matrix);
  const round = ([x, y]: Point): Point => [Math.round(x), Math.round(y)];
  const corners = place.roundPixels ? mapQuad(exact, round) : exact;
  const draw = painted(place.name, corners, () => {
    if (place.roundPixels) {
      const isTie = (value: number) => Math.abs(value - Math.floor(value) - 0.5) < ROUNDING_DOUBT;
      if (exact.flat().some(isTie)) throw new Indescribable("on a half pixel under roundPixels");
      requireParallelogram(corners);
    }
    return {
      color: look.color ?? colorOf(place),
      blend: blendOf(place),
      picture: look.picture?.(),
    };
  });
  return "reason" in draw ? ignored(place.name, exact, draw.reason) : draw;
}
