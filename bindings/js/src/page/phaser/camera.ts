import type Phaser from "phaser";

import { childName, vertexColor } from "../draw";
import type { Draw } from "../draw";
import { cornersOf, translation } from "../geometry";
import type { Box, Matrix } from "../geometry";
import { clipped } from "../masks";
import { withMask, withPipelines } from "./effects";
import { poseMatrix, product } from "./placement";
import type { Camera, Placement, Renderer } from "./placement";
import { SceneWalk } from "./tree";

/** A flash or a fade. */
interface Wash {
  isRunning: boolean;
  isComplete?: boolean;
  red: number;
  green: number;
  blue: number;
  alpha: number;
}

/** What Phaser's types leave out. */
interface CameraState {
  rotation: number;
  shakeEffect: { isRunning: boolean; _offsetX: number; _offsetY: number };
  flashEffect: Wash;
  fadeEffect: Wash;
  _maskCamera: Camera;
}

function matrixOf(camera: Camera): Matrix {
  const { rotation, shakeEffect: shake } = camera as unknown as CameraState;
  const [originX, originY] = [camera.width * camera.originX, camera.height * camera.originY];
  const [x, y] = [Math.floor(camera.x + originX + 0.5), Math.floor(camera.y + originY + 0.5)];
  const centre = poseMatrix({ x, y, rotation, scaleX: camera.zoomX, scaleY: camera.zoomY });
  const steady = product(centre, translation(-originX, -originY));
  return shake.isRunning ? product(steady, translation(shake._offsetX, shake._offsetY)) : steady;
}

function rootOf(renderer: Renderer, camera: Camera, name: string): Placement {
  const cameraMatrix = matrixOf(camera);
  return { renderer, camera, cameraMatrix, name, alpha: 1, scrollFactor: [1, 1], blendMode: 0 };
}

/** WebGL truncates a scissor box, which it measures from the bottom. */
function scissorOf({ x, y, width, height }: Camera, canvasHeight: number): Box {
  const bottom = canvasHeight - Math.trunc(canvasHeight - y - height);
  return [Math.trunc(x), bottom - Math.trunc(height), Math.trunc(width), Math.trunc(height)];
}

function fill(
  name: string,
  camera: Camera,
  { red, green, blue, alpha }: Omit<Wash, "isRunning">,
): Draw {
  const { x, y, width, height } = camera;
  const corners = cornersOf([Math.floor(x), Math.floor(y), Math.floor(width), Math.floor(height)]);
  return {
    name,
    corners,
    color: vertexColor((red << 16) | (green << 8) | blue, alpha),
    blend: "over",
  };
}

export function describeCamera(renderer: Renderer, scene: Phaser.Scene, camera: Camera): Draw[] {
  const { flashEffect, fadeEffect, _maskCamera: maskCamera } = camera as unknown as CameraState;
  const { key } = scene.sys.settings;
  const root = rootOf(renderer, camera, key === "default" ? "" : key);
  const name = childName(root.name, camera.name || "camera");
  const { red, green, blue, alphaGL: alpha } = camera.backgroundColor;

  const draws = [
    fill(childName(name, "background"), camera, { red, green, blue, alpha }),
    ...new SceneWalk(root).describeAll(scene.sys.displayList.list),
  ];
  if (flashEffect.isRunning) draws.push(fill(childName(name, "flash"), camera, flashEffect));
  if (fadeEffect.isRunning || fadeEffect.isComplete) {
    draws.push(fill(childName(name, "fade"), camera, fadeEffect));
  }
  const masked = withMask(draws, camera, (mask) =>
    new SceneWalk(rootOf(renderer, maskCamera, name)).describeMask(mask),
  );
  const scissor = scissorOf(camera, renderer.gl.drawingBufferHeight);
  return withPipelines(clipped(masked, scissor), camera, { ...root, name });
}
