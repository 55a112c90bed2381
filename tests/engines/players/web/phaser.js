// Draws playlist.txt with Phaser.
import * as Phaser from "./node_modules/phaser/dist/phaser.esm.js";
import {background, height, readFrames, save, width} from "./playlist.js";

const frames = await readFrames();
const textureKey = (sprite) => sprite.sheet + sprite.filter;

const scene = await new Promise((resolve) => new Phaser.Game({
  type: Phaser.WEBGL,
  width,
  height,
  backgroundColor: background,
  scene: {
    preload() {
      const sprites = frames.flatMap((frame) => frame.sprites);
      const sheets = new Map(sprites.map((sprite) => [textureKey(sprite), sprite.sheet]));
      for (const [key, sheet] of sheets) this.load.image(key, sheet);
    },
    create() {
      resolve(this);
    },
  },
}));

function addSprite(sprite) {
  const texture = scene.textures.get(textureKey(sprite));
  if (sprite.filter === "nearest") texture.setFilter(Phaser.Textures.FilterMode.NEAREST);
  const frame = sprite.source.join();
  if (!texture.has(frame)) texture.add(frame, 0, ...sprite.source);
  const image = scene.add.image(sprite.x, sprite.y, texture, frame)
      .setScale(sprite.scaleX, sprite.scaleY)
      .setAngle(sprite.degrees)
      .setFlip(Boolean(sprite.flipX), Boolean(sprite.flipY))
      .setTint(sprite.tint)
      .setAlpha(sprite.alpha)
      .setBlendMode(sprite.additive ? Phaser.BlendModes.ADD : Phaser.BlendModes.NORMAL);
  const parent = scene.add.container(sprite.parent.x, sprite.parent.y, [image])
      .setScale(sprite.parent.scaleX, sprite.parent.scaleY);
  if (sprite.clip) {
    parent.setMask(scene.make.graphics().fillRect(...sprite.clip).createGeometryMask());
  }
}

for (const frame of frames) {
  frame.sprites.forEach(addSprite);
  for (const {x, y, word} of frame.texts) scene.add.text(x, y, word, {fontSize: 12});
  await new Promise((resolve) => scene.game.events.once(
      Phaser.Core.Events.POST_RENDER, () => resolve(save(scene.game.canvas, frame.file))));
  for (const child of scene.children.getAll()) child.destroy();
}
