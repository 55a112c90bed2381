// Draws playlist.txt with PixiJS.
import * as PIXI from "./node_modules/pixi.js/dist/pixi.mjs";
import {background, height, readFrames, save, width} from "./playlist.js";

const app = new PIXI.Application();
await app.init({width, height, background, autoStart: false});
if (app.renderer.name !== "webgl") throw new Error("PixiJS found no WebGL");

async function addSprite(sprite) {
  // The query gives each filter a texture of its own.
  const {source} = await PIXI.Assets.load(`${sprite.sheet}?${sprite.filter}`);
  source.scaleMode = sprite.filter;
  const parent = app.stage.addChild(new PIXI.Container({
    x: sprite.parent.x,
    y: sprite.parent.y,
    scale: {x: sprite.parent.scaleX, y: sprite.parent.scaleY},
  }));
  parent.addChild(new PIXI.Sprite({
    texture: new PIXI.Texture({source, frame: new PIXI.Rectangle(...sprite.source)}),
    anchor: 0.5,
    x: sprite.x,
    y: sprite.y,
    scale: {x: sprite.scaleX * (sprite.flipX ? -1 : 1), y: sprite.scaleY * (sprite.flipY ? -1 : 1)},
    angle: sprite.degrees,
    tint: sprite.tint,
    alpha: sprite.alpha,
    blendMode: sprite.additive ? "add" : "normal",
  }));
  if (sprite.clip) parent.mask = app.stage.addChild(new PIXI.Graphics().rect(...sprite.clip).fill());
}

for (const frame of await readFrames()) {
  for (const sprite of frame.sprites) await addSprite(sprite);
  for (const {x, y, word} of frame.texts) {
    app.stage.addChild(new PIXI.Text({x, y, text: word, style: {fontSize: 12, fill: "white"}}));
  }
  app.render();
  await save(app.canvas, frame.file);
  for (const child of app.stage.removeChildren()) child.destroy({children: true});
}
