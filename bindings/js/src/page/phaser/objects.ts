// What one object draws. Its kind is told by its members, since games overwrite `type`.

import type Phaser from "phaser";

import { ignored, ignoredBox } from "../draw";
import type { Draw } from "../draw";
import { has } from "../game";
import { boundsOf, cornersOf, grow, pointsOf } from "../geometry";
import type { Box } from "../geometry";
import { canvasBox } from "../scene";
import { describeBitmapText, describeBlitter, describeNineSlice } from "./batches";
import { describeGraphics } from "./graphics";
import { canvasMatrix } from "./placement";
import type { Placement, Pose, Scrolled } from "./placement";
import { describeShape } from "./shapes";
import { describeSprite, describeText, describeTileSprite } from "./sprites";
import { describeTilemapLayer } from "./tilemap";

type Objects = typeof Phaser.GameObjects;
type Kind<Name extends keyof Objects> = Objects[Name] extends { prototype: infer Type }
  ? Type
  : never;

function ignoreBox(object: Pose & Scrolled, place: Placement, box: Box, reason: string): Draw[] {
  return [ignored(place.name, cornersOf(box, canvasMatrix(place, object)), reason)];
}

function ignoreMesh(mesh: Kind<"Mesh">, place: Placement): Draw[] {
  return ignoreBox(mesh, place, boundsOf(mesh.vertices.map(({ vx, vy }) => [vx, vy])), "a mesh");
}

function ignoreRope(rope: Kind<"Rope">, place: Placement): Draw[] {
  return ignoreBox(rope, place, boundsOf(pointsOf(rope.vertices)), "a rope");
}

function ignoreShader(shader: Kind<"Shader">, place: Placement): Draw[] {
  const box: Box = [-shader.displayOriginX, -shader.displayOriginY, shader.width, shader.height];
  return shader.renderToTexture ? [] : ignoreBox(shader, place, box, "a shader");
}

function ignoreLight(light: Kind<"PointLight">, place: Placement): Draw[] {
  return ignoreBox(light, place, grow([0, 0, 0, 0], light.radius), "a light");
}

function ignoreEverything(_: unknown, place: Placement): Draw[] {
  return [ignoredBox(place.name, canvasBox(place.renderer.gl), "an object with no known bounds")];
}

/** The first row whose members the object has is its kind. */
const KINDS: [members: string[], describe: (object: never, place: Placement) => Draw[]][] = [
  [["gidMap", "culledTiles"], describeTilemapLayer],
  [["commandBuffer"], describeGraphics],
  [["pathData", "pathIndexes"], describeShape],
  [["fillPattern", "displayFrame"], describeTileSprite],
  [["fontData", "displayCallback"], ignoreEverything],
  [["fontData", "charColors"], describeBitmapText],
  [["is3Slice"], describeNineSlice],
  [["getRenderList", "createFromCallback"], describeBlitter],
  [["updateText", "splitRegExp"], describeText],
  [["faces", "modelPosition"], ignoreMesh],
  [["updateVertices", "horizontal"], ignoreRope],
  [["setSampler2D", "renderToTexture"], ignoreShader],
  [["attenuation", "intensity"], ignoreLight],
  [["setCircleDropZone"], () => []],
  [["createFromHTML"], () => []],
  [["frame", "_crop"], describeSprite],
];

export function describeObject(object: Phaser.GameObjects.GameObject, place: Placement): Draw[] {
  const describe = KINDS.find(([members]) => has(object, ...members))?.[1] ?? ignoreEverything;
  return describe(object as never, place);
}
