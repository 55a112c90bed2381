// Objects that are one textured quad.

import type Phaser from "phaser";

import { Indescribable, painted } from "../draw";
import type { Draw, Picture } from "../draw";
import type { Box, Point } from "../geometry";
import { tiled } from "../pictures";
import { blendOf, colorOf, poseOf, spriteCorners } from "./placement";
import type { Placement } from "./placement";
import { pictureIn, pictureOf } from "./textures";
import type { Region } from "./textures";

type Sprite = Phaser.GameObjects.Sprite;
type Text = Phaser.GameObjects.Text;
type TileSprite = Phaser.GameObjects.TileSprite;

interface Crop extends Region {
  x: number;
  y: number;
  width: number;
  height: number;
}

function cropOf(object: Sprite | Text | TileSprite): Crop | undefined {
  return object.isCropped ? (object as unknown as { _crop: Crop })._crop : undefined;
}

export function flipped([x, y, width, height]: Box, flipX: boolean, flipY: boolean): Box {
  return [
    flipX ? x + width : x,
    flipY ? y + height : y,
    flipX ? -width : width,
    flipY ? -height : height,
  ];
}

export function describeSprite(sprite: Sprite, place: Placement): Draw[] {
  const { frame, flipX, flipY, displayOriginX, displayOriginY } = sprite;
  const crop = cropOf(sprite);
  const part = crop ?? { x: frame.x, y: frame.y, width: frame.cutWidth, height: frame.cutHeight };
  // A flip mirrors the whole frame in place, unless the atlas gave it a pivot to mirror about.
  const start = (offset: number, origin: number, isFlipped: boolean, whole: number) =>
    isFlipped && !frame.customPivot ? offset + origin - whole : offset - origin;
  const box: Box = [
    start(part.x, displayOriginX, flipX, frame.realWidth),
    start(part.y, displayOriginY, flipY, frame.realHeight),
    part.width,
    part.height,
  ];
  const [scaleX, scaleY] = [sprite.scaleX * (flipX ? -1 : 1), sprite.scaleY * (flipY ? -1 : 1)];
  const corners = spriteCorners(place, sprite, { ...poseOf(sprite), scaleX, scaleY }, box);
  return [
    painted(place.name, corners, () => ({
      color: colorOf(place, sprite),
      blend: blendOf(place),
      picture: pictureOf(place, frame.glTexture, crop ?? frame),
    })),
  ];
}

/** A text or a tile sprite. `pictureAt` takes the part that its crop leaves. */
function describePanel(
  object: Text | TileSprite,
  place: Placement,
  [width, height]: Point,
  pictureAt: (crop?: Box) => Picture,
): Draw[] {
  const { flipX, flipY, displayOriginX, displayOriginY } = object;
  const crop = cropOf(object);
  const part = crop ?? { x: 0, y: 0, width, height };
  const box: Box = [part.x - displayOriginX, part.y - displayOriginY, part.width, part.height];
  const corners = spriteCorners(place, object, poseOf(object), flipped(box, flipX, flipY));
  return [
    painted(place.name, corners, () => {
      if (crop && (flipX || flipY)) throw new Indescribable("cropped and flipped");
      const picture = pictureAt(crop && [crop.x, crop.y, crop.width, crop.height]);
      return { color: colorOf(place, object), blend: blendOf(place), picture };
    }),
  ];
}

export function describeText(text: Text, place: Placement): Draw[] {
  if (text.width === 0 || text.height === 0) return [];
  const { width, height, glTexture } = text.frame;
  const { resolution } = text.style;
  return describePanel(text, place, [width / resolution, height / resolution], (crop) =>
    pictureIn(place, glTexture, crop ?? [0, 0, width, height]),
  );
}

export function describeTileSprite(sprite: TileSprite, place: Placement): Draw[] {
  const { displayFrame: frame } = sprite as unknown as { displayFrame: Phaser.Textures.Frame };
  // Phaser repeats a copy of the frame that it has stretched to powers of two.
  const texture = sprite.fillPattern as Phaser.Renderer.WebGL.Wrappers.WebGLTextureWrapper;
  const [tileWidth, tileHeight] = [
    frame.width * sprite.tileScaleX,
    frame.height * sprite.tileScaleY,
  ];
  return describePanel(sprite, place, [sprite.width, sprite.height], (crop) => {
    const [x, y, width, height] = crop ?? [0, 0, sprite.width, sprite.height];
    const start: Point = [
      x / tileWidth + sprite.tilePositionX / frame.width,
      y / tileHeight + sprite.tilePositionY / frame.height,
    ];
    const whole = pictureIn(place, texture, [0, 0, texture.width, texture.height]);
    return tiled(whole, [...start, width / tileWidth, height / tileHeight]);
  });
}
