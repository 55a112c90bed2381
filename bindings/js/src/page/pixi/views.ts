// What one object draws, without its children.

import type { Graphics, IParticle, NineSliceSprite, ParticleContainer, Sprite } from "pixi.js";
import type { Text, Texture, TilingSprite, ViewContainer } from "pixi.js";

import { childName, ignored, ignoredBox } from "../draw";
import type { Draw } from "../draw";
import { has } from "../game";
import { grow, isEmpty } from "../geometry";
import type { Box } from "../geometry";
import { canvasBox } from "../scene";
import { describeGraphics } from "./graphics";
import { labelOf, toCanvas } from "./placement";
import type { Placement } from "./placement";
import { describeNineSlice, describeSprite, describeText } from "./sprites";
import { describeTilemap } from "./tilemap";
import type { Tilemap } from "./tilemap";
import { describeTilingSprite } from "./tiling";

const MAX_QUOTED_LETTERS = 24;

function ignoreView(view: ViewContainer, place: Placement, reason: string): Draw[] {
  const { minX, minY, maxX, maxY } = view.bounds;
  const box: Box = [minX, minY, maxX - minX, maxY - minY];
  if (view.renderPipeId === "customRender" && isEmpty(box)) {
    return [ignoredBox(place.name, canvasBox(place.renderer.gl), "custom drawing with no bounds")];
  }
  return [ignored(place.name, toCanvas(place, box), reason)];
}

/** A square that holds the particle at any angle, since the GPU may have an older one. */
function particleBox({ x, y, scaleX, scaleY, anchorX, anchorY, texture }: IParticle): Box {
  const reach = (anchor: number) => Math.max(Math.abs(anchor), Math.abs(1 - anchor));
  const [across, down] = [texture.width * scaleX, texture.height * scaleY];
  return grow([x, y, 0, 0], Math.hypot(across * reach(anchorX), down * reach(anchorY)));
}

/** What Pixi made of a text: a texture of its letters, or a drawing of its glyphs. */
function layoutOf(view: ViewContainer, { renderer }: Placement): unknown {
  return has(view as unknown, "_gpuData") ? view._gpuData[renderer.uid] : undefined;
}

/** For an object with no label: its kind, and its text or its texture's name. */
function fallbackName(view: ViewContainer): string {
  if (has(view, "text")) return `text '${String(view.text).slice(0, MAX_QUOTED_LETTERS)}'`;
  const label = has(view, "texture") && has(view.texture, "label") ? view.texture.label : "";
  const file = typeof label === "string" && !label.startsWith("data:") && label.split("/").at(-1);
  return file ? `${view.renderPipeId} ${file}` : view.renderPipeId;
}

export function describeView(view: ViewContainer, at: Placement): Draw[] {
  const place = labelOf(view) ? at : { ...at, name: childName(at.name, fallbackName(view)) };
  const layout = layoutOf(view, place);
  switch (view.renderPipeId) {
    case "sprite":
      return describeSprite(view as Sprite, place);
    case "tilingSprite":
      return describeTilingSprite(view as TilingSprite, place);
    case "nineSliceSprite":
      return describeNineSlice(view as NineSliceSprite, place);
    case "tilemap":
      return describeTilemap(view as unknown as Tilemap, place);
    case "text":
      if (!has(layout, "texture") || !layout.texture) return ignoreView(view, place, "text");
      return describeText(view as Text, layout.texture as Texture, place);
    case "graphics":
    case "bitmapText": {
      const drawing = view.renderPipeId === "graphics" ? view : layout;
      if (!has(drawing, "context")) return ignoreView(view, place, "text");
      const { context } = drawing as Graphics;
      const draws = describeGraphics(context, place);
      if (!context.customShader) return draws;
      return draws.map(({ corners }) => ignored(place.name, corners, "a shader of its own"));
    }
    case "particle":
      return (view as ParticleContainer).particleChildren.map((particle) =>
        ignored(place.name, toCanvas(place, particleBox(particle)), "a particle"),
      );
    case "dom":
      return [];
    default:
      return ignoreView(view, place, `drawn as ${view.renderPipeId}`);
  }
}
