// Masks and pipelines, which objects and cameras both have.

import type Phaser from "phaser";

import { ignoredBox } from "../draw";
import type { Draw } from "../draw";
import { has } from "../game";
import { grow } from "../geometry";
import { allIgnored, behindAnyMask, behindStencil, boundsOfAll } from "../masks";
import { canvasBox } from "../scene";
import type { Placement } from "./placement";

type GameObject = Phaser.GameObjects.GameObject;
type Mask = Phaser.Display.Masks.GeometryMask | Phaser.Display.Masks.BitmapMask;
type Pipeline = Phaser.Renderer.WebGL.WebGLPipeline;

export interface Affected {
  mask?: Mask | null;
  pipeline?: Pipeline | null;
  postPipelines?: Pipeline[];
  preFX?: { padding: number } | null;
}

const [ADD, SCREEN] = [1, 3];
const PLAIN_PIPELINES = ["MultiPipeline", "MobilePipeline", "SinglePipeline"];
/** Glow, shine, colour matrix and wipe, by their pipelines' names. Others may draw anywhere. */
const LOCAL_EFFECTS = ["4", "8", "14", "18"];
/** Phaser gives an effect a square whose side is a multiple of this, in pixels. */
const EFFECT_SIDE_STEP = 32;

export function withPipelines(draws: Draw[], object: Affected, place: Placement): Draw[] {
  const { renderer, name } = place;
  const after = object.postPipelines?.filter(({ active }) => active) ?? [];
  // The result is blended over the whole canvas, and with some modes even clear pixels change it.
  const spreads =
    place.blendMode > SCREEN || (place.blendMode === ADD && renderer.game.config.transparent);
  if (after.some((pipeline) => spreads || !LOCAL_EFFECTS.includes(pipeline.name))) {
    return [ignoredBox(name, canvasBox(renderer.gl), "a post pipeline")];
  }
  const { pipeline, preFX } = object;
  if (draws.length > 0 && (after.length > 0 || (has(pipeline, "isPreFX") && pipeline.isPreFX))) {
    const bounds = boundsOfAll(draws);
    const toSquare = Math.abs(bounds[2] - bounds[3]) / 2 + EFFECT_SIDE_STEP / 2;
    const glow = renderer.game.config.glowFXDistance;
    const margin = (preFX?.padding ?? 0) + toSquare + after.length * glow;
    return [ignoredBox(name, grow(bounds, margin), "an effect")];
  }
  if (!pipeline || PLAIN_PIPELINES.includes(pipeline.name)) return draws;
  return allIgnored(draws, `the pipeline ${pipeline.name}`);
}

/** `describeMask` gives the draws of the object that is the mask, which is in no container. */
export function withMask(
  draws: Draw[],
  { mask }: Affected,
  describeMask: (object: GameObject) => Draw[],
): Draw[] {
  if (!mask) return draws;
  if (mask.invertAlpha) return allIgnored(draws, "an inverse mask");
  if ("geometryMask" in mask) return behindStencil(draws, describeMask(mask.geometryMask));
  const bitmap: unknown = mask.bitmapMask;
  if (!has(bitmap, "renderFlags")) return allIgnored(draws, "a bitmap mask");
  return behindAnyMask(draws, describeMask(bitmap as GameObject));
}
