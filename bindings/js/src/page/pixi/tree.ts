import type { Container, Filter, RenderOptions, ViewContainer } from "pixi.js";
import type { WebGLRenderer } from "pixi.js";

import { ignoredBox } from "../draw";
import type { Draw } from "../draw";
import { has } from "../game";
import { boundsOf, cornersOf, grow, scaling } from "../geometry";
import { allIgnored, behindAnyMask, behindStencil } from "../masks";
import { boxOfRectangle } from "./graphics";
import { asGroup, fromPixi, NEUTRAL, placeIn, toCanvas } from "./placement";
import type { Placement } from "./placement";
import { drawTexture } from "./sprites";
import { describeView } from "./views";

class StageWalk {
  private readonly placements = new Map<Container, Placement | undefined>();

  constructor(stage: Container, place: Placement) {
    this.placements.set(stage, place);
  }

  describe(container: Container, layer?: Container): Draw[] {
    const place = this.placementOf(container);
    const owner = container.parentRenderLayer as Container | null | undefined;
    if (!place?.visible || !container.includeInBuild || (owner && owner !== layer)) return [];
    if (has(container, "renderLayerChildren")) {
      const attached = container.renderLayerChildren as Container[];
      return attached.flatMap((child) => this.describe(child, container));
    }
    const cached = container.isCachedAsTexture && container.parent ? container.renderGroup : null;
    if (cached?.texture && cached._textureBounds) {
      const cache = { ...place, name: place.name || "cached container", roundPixels: false };
      return [drawTexture(cache, cached.texture, boxOfRectangle(cached._textureBounds.rectangle))];
    }
    const draws = this.filtered(container, place, this.contents(container, place, layer));
    return this.masked(container, place, draws);
  }

  /** Layers and masks are drawn out of the tree's order, so a placement is looked up by parent. */
  private placementOf(container: Container): Placement | undefined {
    if (!this.placements.has(container)) {
      const { parent } = container;
      const outer = parent && this.placementOf(parent);
      const inner = outer && (parent.isRenderGroup ? asGroup(outer) : outer);
      this.placements.set(container, inner ? placeIn(inner, container) : undefined);
    }
    return this.placements.get(container);
  }

  private contents(container: Container, place: Placement, layer?: Container): Draw[] {
    const { renderPipeId, children } = container;
    const own = renderPipeId ? describeView(container as ViewContainer, place) : [];
    return own.concat(children.flatMap((child) => this.describe(child, layer)));
  }

  private filtered(container: Container, place: Placement, draws: Draw[]): Draw[] {
    const filters = [container.filters as Filter | Filter[] | null].flat();
    const enabled = filters.filter((filter): filter is Filter => !!filter?.enabled);
    if (enabled.length === 0) return draws;
    const { resolution } = place.renderer;
    const area = container.filterArea;
    const corners = area
      ? toCanvas(place, boxOfRectangle(area))
      : cornersOf(boxOfRectangle(container.getBounds().rectangle), scaling(resolution, resolution));
    // Pixi rounds the area out to whole pixels of the coarsest filter, and then pads it.
    const coarsest = Math.min(1, ...enabled.map((filter) => Number(filter.resolution) || 1));
    const padding = enabled.reduce((sum, filter) => sum + filter.padding, 1 / coarsest);
    const bounds = boundsOf(
      area ? corners : [...corners, ...draws.flatMap((draw) => draw.corners)],
    );
    const name = place.name || (draws[0]?.name ?? "container");
    return [ignoredBox(name, grow(bounds, padding * resolution), "a filter")];
  }

  private masked(container: Container, place: Placement, draws: Draw[]): Draw[] {
    const effect = container._maskEffect as { pipe: string; mask: unknown } | null | undefined;
    if (!effect) return draws;
    if (!has(effect.mask, "children") || container._maskOptions?.inverse) {
      return allIgnored(draws, "an inverse mask, or a mask of channels");
    }
    const mask = effect.mask as Container;
    // Pixi never updates the transform of a mask that is not on the stage.
    const group = container.isRenderGroup ? asGroup(place).group : place.group;
    const adrift = {
      ...place,
      group,
      local: { ...NEUTRAL, matrix: fromPixi(mask.groupTransform) },
    };
    const maskPlace = this.placementOf(mask);
    if (!maskPlace && (effect.pipe !== "stencilMask" || mask.children.length > 0)) {
      return allIgnored(draws, "a mask that is not on the stage");
    }
    if (effect.pipe !== "stencilMask") {
      return behindAnyMask(draws, this.contents(mask, maskPlace ?? adrift));
    }
    if (maskPlace?.visible === false) return [];
    return behindStencil(draws, this.contents(mask, { ...(maskPlace ?? adrift), blend: "normal" }));
  }
}

export function describeStage(
  renderer: WebGLRenderer,
  { container, transform }: RenderOptions,
): Draw[] {
  const matrix = scaling(renderer.resolution, renderer.resolution);
  const canvas: Placement = {
    renderer,
    name: "",
    local: NEUTRAL,
    group: { ...NEUTRAL, matrix },
    blend: "normal",
    visible: true,
    roundPixels: false,
  };
  return new StageWalk(container, placeIn(canvas, container, fromPixi(transform))).describe(
    container,
  );
}
