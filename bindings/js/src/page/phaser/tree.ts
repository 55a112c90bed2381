import type Phaser from "phaser";

import { childName } from "../draw";
import type { Draw } from "../draw";
import { has } from "../game";
import { rotation, scaling, translation } from "../geometry";
import type { Matrix } from "../geometry";
import { describeParticles } from "./batches";
import { withMask, withPipelines } from "./effects";
import type { Affected } from "./effects";
import { describeObject } from "./objects";
import { poseMatrix, product } from "./placement";
import type { Placement, Pose } from "./placement";

type GameObject = Phaser.GameObjects.GameObject;
type Container = Phaser.GameObjects.Container;

const NORMAL = 0;
/** The blend mode of an object that sets none. */
const UNSET = -1;
const MAX_QUOTED_LETTERS = 24;

/** For an object with no name: its kind, and its text, layer or texture. */
function fallbackName(object: GameObject): string {
  const { type } = object;
  if (has(object, "text")) return `${type} '${String(object.text).slice(0, MAX_QUOTED_LETTERS)}'`;
  if (has(object, "layer") && has(object.layer, "name")) return String(object.layer.name);
  const { displayFrame, frame = displayFrame } = object as {
    displayFrame?: Phaser.Textures.Frame;
    frame?: Phaser.Textures.Frame | null;
  };
  const shown = displayFrame ?? frame;
  if (!shown) return type;
  return `${type} ${shown.texture.key}${shown.name === "__BASE" ? "" : ` ${shown.name}`}`.trim();
}

function insideOf({ parent }: Placement, pose: Pose): Matrix {
  if (!parent) return poseMatrix(pose);
  const { x, y, scaleX, scaleY } = pose;
  return product(parent, translation(x, y), rotation(pose.rotation), scaling(scaleX, scaleY));
}

/** Walks the objects that one camera sees. */
export class SceneWalk {
  /** As in Phaser, a blend mode lasts until an object sets another. */
  private blendMode = NORMAL;

  constructor(private readonly root: Placement) {}

  describeAll(objects: readonly GameObject[], place = this.root, keepsBlend = false): Draw[] {
    const seen = objects.filter((object) => object.willRender(place.camera));
    return seen.flatMap((object) => {
      if (!keepsBlend) this.setBlend(object);
      const draws = this.describe(object, place);
      return withMask(draws, object as Affected, (mask) => this.describeMask(mask));
    });
  }

  describeMask(mask: GameObject): Draw[] {
    return new SceneWalk(this.root).describe(mask, { ...this.root, isStencil: true });
  }

  private setBlend(object: GameObject): void {
    const mode = has(object, "blendMode") ? Number(object.blendMode) : UNSET;
    if (mode !== UNSET) this.blendMode = mode;
  }

  private describe(object: GameObject, outer: Placement): Draw[] {
    const isGroup = has(object, "list", "addAt");
    const isEmitter = has(object, "alive", "emitParticleAt");
    if (isEmitter) this.setBlend(object);
    const name = childName(outer.name, object.name || (isGroup ? "" : fallbackName(object)));
    const place = { ...outer, name, blendMode: this.blendMode };

    let draws: Draw[];
    if (isGroup) {
      draws = this.describeGroup(object as GameObject as Container, place);
    } else if (isEmitter) {
      const emitter = object as GameObject as Phaser.GameObjects.Particles.ParticleEmitter;
      draws = describeParticles(emitter, place, insideOf(place, emitter));
    } else {
      draws = describeObject(object, place);
    }
    return withPipelines(draws, object as Affected, { ...place, name: name || object.type });
  }

  /** A container, or a layer, which has no transform. */
  private describeGroup(group: Container, outer: Placement): Draw[] {
    if (group.list.length === 0) return [];
    const place = { ...outer, alpha: group.alpha * outer.alpha };
    if (has(group as unknown, "localTransform")) {
      const [x, y] = outer.scrollFactor;
      place.scrollFactor = [group.scrollFactorX * x, group.scrollFactorY * y];
      place.parent = insideOf(outer, group);
    }
    const hasBlend = Number(group.blendMode) !== UNSET;
    if (!hasBlend) this.blendMode = NORMAL;
    return this.describeAll(group.list, place, hasBlend);
  }
}
