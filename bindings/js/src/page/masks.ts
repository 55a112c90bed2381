import { ignored, ignoredBox } from "./draw";
import type { Draw } from "./draw";
import { boundsOf, intersect, isUpright } from "./geometry";
import type { Box } from "./geometry";

export function boundsOfAll(draws: readonly Draw[]): Box {
  return boundsOf(draws.flatMap((draw) => draw.corners));
}

export function clipped(draws: readonly Draw[], box: Box): Draw[] {
  return draws.map((draw) => ({ ...draw, clip: draw.clip ? intersect(draw.clip, box) : box }));
}

export function allIgnored(draws: readonly Draw[], reason: string): Draw[] {
  return draws.map(({ name, corners, clip }) => ({ ...ignored(name, corners, reason), clip }));
}

export function pixelsTouched([x, y, width, height]: Box): Box {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  return [left, top, Math.ceil(x + width) - left, Math.ceil(y + height) - top];
}

/** A clip takes whole pixels, but which samples of a cut pixel a stencil keeps is up to the GPU. */
function cutEdges(name: string, [x, y, width, height]: Box): Draw[] {
  const columns = [x, x + width].filter((side) => !Number.isInteger(side));
  const rows = [y, y + height].filter((side) => !Number.isInteger(side));
  return [
    ...columns.map((side): Box => [Math.floor(side), y, 1, height]),
    ...rows.map((side): Box => [x, Math.floor(side), width, 1]),
  ].map((strip) => ignoredBox(name, strip, "a mask's edge between pixels"));
}

/** The draws as seen through a mask of which only the bounds are known. */
export function behindAnyMask(draws: readonly Draw[], mask: readonly Draw[]): Draw[] {
  const bounds = pixelsTouched(boundsOfAll(mask));
  return clipped(allIgnored(draws, "a mask that is not an upright rectangle"), bounds);
}

/** The draws as seen through a stencil that `mask` fills. */
export function behindStencil(draws: readonly Draw[], mask: readonly Draw[]): Draw[] {
  const [shape, ...others] = mask;
  if (!shape || others.length > 0 || "reason" in shape || !isUpright(shape.corners)) {
    return behindAnyMask(draws, mask);
  }
  const box = boundsOf(shape.corners);
  return clipped([...draws, ...cutEdges(shape.name, box)], pixelsTouched(box));
}
