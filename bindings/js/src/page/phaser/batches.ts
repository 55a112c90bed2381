// Objects that are many textured quads.

import type Phaser from "phaser";

import { Indescribable, painted, requireParallelogram } from "../draw";
import type { Color, Draw } from "../draw";
import { cornersOf, mapQuad } from "../geometry";
import type { Box, Matrix, Quad } from "../geometry";
import { alphaOf, blendOf, canvasMatrix, colorOf, poseMatrix, product } from "./placement";
import { scrollOf, snapped, tintColor, viewMatrix } from "./placement";
import type { Placement } from "./placement";
import { flipped } from "./sprites";
import { pictureOf } from "./textures";
import type { Region, Texture } from "./textures";

function drawQuad(
  place: Placement,
  corners: Quad,
  texture: Texture,
  region: Region,
  color: () => Color,
): Draw {
  return painted(place.name, corners, () => ({
    color: color(),
    blend: blendOf(place),
    picture: pictureOf(place, texture, region),
  }));
}

/** For glyphs and slices, of which roundPixels rounds each corner. */
function drawRounded(
  place: Placement,
  exact: Quad,
  texture: Texture,
  region: Region,
  color: () => Color,
): Draw {
  if (!place.camera.roundPixels) return drawQuad(place, exact, texture, region, color);
  const corners = mapQuad(exact, ([x, y]) => [Math.round(x), Math.round(y)]);
  const draw = drawQuad(place, corners, texture, region, () => {
    requireParallelogram(corners);
    return color();
  });
  return "reason" in draw ? { ...draw, corners: exact } : draw;
}

export function describeBitmapText(text: Phaser.GameObjects.BitmapText, place: Placement): Draw[] {
  const { charColors } = text as unknown as { charColors: unknown[] };
  const matrix = canvasMatrix(place, text);
  const letters = text.getTextBounds(false).characters.filter(({ code }) => code !== 32);
  const drawAll = (right: number, down: number, color: (index: number) => Color) =>
    letters.map(({ x, y, w, h, i, glyph }) => {
      const box: Box = [x - text.displayOriginX + right, y - text.displayOriginY + down, w, h];
      return drawRounded(place, cornersOf(box, matrix), text.frame.glTexture, glyph, () =>
        color(i),
      );
    });

  const { dropShadowX, dropShadowY } = text;
  const shadowColor = () => {
    throw new Indescribable("a drop shadow");
  };
  const shadow = dropShadowX || dropShadowY ? drawAll(dropShadowX, dropShadowY, shadowColor) : [];
  return shadow.concat(
    drawAll(0, 0, (index) => {
      if (charColors[index]) throw new Indescribable("a letter with a tint of its own");
      return colorOf(place, text);
    }),
  );
}

export function describeNineSlice(panel: Phaser.GameObjects.NineSlice, place: Placement): Draw[] {
  const matrix = canvasMatrix(place, panel);
  const color = () => tintColor(panel.tint, alphaOf(place, panel.alpha), panel.tintFill);
  // Each slice is two triangles, whose first and fifth vertices are opposite corners.
  return panel.vertices.flatMap((first, index) => {
    const last = panel.vertices[index + 4];
    if (index % 6 !== 0 || !last) return [];
    const box: Box = [first.vx, first.vy, last.vx - first.vx, last.vy - first.vy];
    const region = { u0: first.u, v0: first.v, u1: last.u, v1: last.v };
    return drawRounded(place, cornersOf(box, matrix), panel.frame.glTexture, region, color);
  });
}

export function describeBlitter(blitter: Phaser.GameObjects.Blitter, place: Placement): Draw[] {
  const { parent, cameraMatrix, camera } = place;
  const matrix = parent ? viewMatrix(place, blitter, parent) : cameraMatrix;
  const [scrollX, scrollY] = parent ? [0, 0] : scrollOf(place, blitter);
  const bobs = blitter.children.list.filter((bob) => bob.visible);
  return bobs.map((bob) => {
    const { x, y, flipX, flipY, tint, alpha } = bob;
    const { frame } = bob as unknown as { frame: Phaser.Textures.Frame };
    const [left, top] = [blitter.x - scrollX + x + frame.x, blitter.y - scrollY + y + frame.y];
    const corners = cornersOf(
      flipped([left, top, frame.width, frame.height], flipX, flipY),
      matrix,
    );
    const color = () => tintColor(tint, alpha * alphaOf(place, blitter.alpha), false);
    return drawQuad(
      place,
      camera.roundPixels ? snapped(corners) : corners,
      frame.glTexture,
      frame,
      color,
    );
  });
}

/** `inside` takes the particles' space to the world. */
export function describeParticles(
  emitter: Phaser.GameObjects.Particles.ParticleEmitter,
  place: Placement,
  inside: Matrix,
): Draw[] {
  const { alive } = emitter as unknown as { alive: Phaser.GameObjects.Particles.Particle[] };
  const matrix = viewMatrix(place, emitter, inside);
  return alive.flatMap((particle) => {
    const { frame, tint } = particle;
    const alpha = particle.alpha * (emitter.alpha * place.alpha) * place.camera.alpha;
    if (alpha <= 0) return [];
    const box: Box = [-frame.halfWidth, -frame.halfHeight, frame.width, frame.height];
    const corners = cornersOf(box, product(matrix, poseMatrix(particle)));
    return drawQuad(place, corners, frame.glTexture, frame, () =>
      tintColor(tint, alpha, emitter.tintFill),
    );
  });
}
