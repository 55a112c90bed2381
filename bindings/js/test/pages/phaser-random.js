// Scenes with every kind of object, placed at random. Those that a scene file cannot express are
// named "odd".

import * as Phaser from "phaser";

import { atlas, imageOf, paint, Random, settings } from "./common.js";

const [WIDTH, HEIGHT] = [400, 300];
const { only, ...options } = settings;
const [cutOut, tiles, spacedTiles] = await Promise.all(
  [paint(64, 64, true), paint(64, 64, false), paint(56, 56, false)].map(imageOf),
);

let random;
let scene;
const anyFrame = () => random.pick("plain", "trimmed", "turned", "corner");

function scatter(object, reach) {
  const place = (whole) => (random.chance(0.3) ? random.whole(0, whole) : random.between(0, whole));
  object.setPosition?.(place(reach), place(reach * 0.75));
  if (random.chance(0.5)) object.setScale?.(random.between(0.6, 1.8), random.between(0.6, 1.8));
  if (random.chance(0.3)) object.setRotation?.(random.between(0, 6.28));
  if (random.chance(0.3)) object.setOrigin?.(random.pick(0, 0.3, 1), random.pick(0, 0.5));
  if (random.chance(0.3)) object.setFlip?.(random.chance(0.5), random.chance(0.5));
  if (random.chance(0.3) && !object.layer) object.setTint?.(random.color());
  if (random.chance(0.3)) object.setAlpha?.(random.between(0.3, 1));
  if (random.chance(0.2)) object.setBlendMode?.(random.whole(1, 3));
  if (random.chance(0.2)) object.setScrollFactor?.(random.pick(0, 0.5));
  if (random.chance(0.2)) object.setDepth(random.whole(0, 3));
  return object;
}

const sprite = () => scene.add.sprite(0, 0, "atlas", anyFrame());
const several = () => [1, 2, 3].map(() => scatter(sprite(), 40));
const crowd = () => scene.add.container(0, 0, several());

function tileLayer(key, size, margin, spacing) {
  const map = scene.make.tilemap({ tileWidth: 16, tileHeight: 16, width: size, height: size });
  const layer = map.createBlankLayer(key, map.addTilesetImage(key, key, 16, 16, margin, spacing));
  for (let i = 0; i < size * size; i++) {
    const tile = layer.putTileAt(random.whole(-1, 8), i % size, Math.floor(i / size));
    tile.setFlip(random.chance(0.2), random.chance(0.2));
    if (random.chance(0.2)) tile.rotation = (random.whole(1, 3) * Math.PI) / 2;
    if (random.chance(0.1)) Object.assign(tile, { tint: random.color(), alpha: 0.7 });
  }
  // Phaser's culling takes no account of a turned camera.
  return layer.setSkipCull(true).setRenderOrder(random.whole(0, 3));
}

function masked(shape) {
  const image = scene.add
    .image(0, 0, "tiles")
    .setDisplaySize(900, 900)
    .setMask(shape.setName("window").createGeometryMask());
  return scene.add.layer(image);
}

const KINDS = {
  sprite,
  canvas: () => scene.add.image(0, 0, "uneven"),
  cropped: () => sprite().setCrop(4, 6, 18, 11),
  animated: () => sprite().play("spin"),
  retyped: () => Object.assign(sprite(), { type: "enemy" }),
  nested: () => scene.add.container(0, 0, [scatter(crowd(), 30), scatter(sprite(), 30)]),
  layer: () => scene.add.layer(several()),
  hidden: () => crowd().setVisible(false),
  zone: () => scene.add.zone(0, 0, 50, 50),
  rendered: () => scene.add.renderTexture(0, 0, 40, 30).drawFrame("atlas", "plain", 2, 1),
  tileSprite: () =>
    scene.add
      .tileSprite(0, 0, 70, 45, ...random.pick(["uneven"], ["atlas", "corner"]))
      .setTilePosition(random.between(-99, 99), random.pick(0, 7))
      .setTileScale(random.pick(1, 1.3), random.pick(1, 0.8)),
  nineSlice: () => scene.add.nineslice(0, 0, "atlas", "plain", 60, 44, 6, 9, 8, 7),
  text: () =>
    scene.add.text(0, 0, `Score ${random.whole(0, 999)}`, {
      resolution: random.pick(1, 2),
      stroke: "#000",
      strokeThickness: 2,
    }),
  bitmapText: () => scene.add.bitmapText(0, 0, "font", "ABC DA"),
  rectangle: () => scene.add.rectangle(0, 0, 41, 20, random.color(), random.pick(1, 0.6)),
  rectangles: () =>
    scene.add
      .graphics()
      .fillStyle(random.color())
      .fillRect(0, 0, 40, 12)
      .translateCanvas(5, 5)
      .fillStyle(random.color(), 0.6)
      .fillRect(0, 0, 20.5, 20),
  blitter() {
    const blitter = scene.add.blitter(0, 0, "atlas");
    for (const x of [0, 20.3]) blitter.create(x, x, anyFrame()).setFlipX(random.chance(0.5));
    return blitter;
  },
  particles: () =>
    scene.add.particles(0, 0, "atlas", {
      frame: "plain",
      speed: 60,
      lifespan: 500,
      frequency: 100,
      advance: 500,
      scale: { start: 0.8, end: 0.4 },
      alpha: { start: 1, end: 0 },
      rotate: { min: 0, max: 360 },
    }),
  spacedTiles: () => tileLayer("spacedTiles", 3, 2, 2),
  window: () => masked(scene.make.graphics().fillRect(random.whole(0, 300), 200, 40, 30)),

  oddMask: () => masked(scene.make.graphics().fillCircle(random.whole(0, 300), 100, 15)),
  oddShape: () =>
    random.pick(
      () => scene.add.star(0, 0, 5, 6, 14, 0xff0000).setStrokeStyle(3, 0xffffff),
      () => scene.add.circle(0, 0, 12, 0x00ff00),
      () => scene.add.line(0, 0, -9, 4, 30, 20, 0xffff00).setLineWidth(2, 4),
      () => scene.add.triangle(0, 0, -5, 0, 30, 5, 9, 28, 0xff00ff),
      () => scene.add.isobox(0, 0, 12, 9),
      () => scene.add.rectangle(0, 0, 50, 30, 0x808080).setStrokeStyle(3, 0xffffff),
    )(),
  oddGraphics: () =>
    scene.add
      .graphics()
      .lineStyle(3, 0xffffff)
      .strokeRect(0, 0, 50, 30)
      .fillStyle(0xff8000)
      .fillRoundedRect(5, 5, 24, 16, 4),
  oddTint: () => sprite().setTintFill(0xffffff),
  oddEffect() {
    const image = sprite();
    random.pick(image.preFX, image.postFX).addGlow();
    return image;
  },
  oddRope: () => scene.add.rope(0, 0, "atlas", "plain", 4),
  oddLight: () => scene.add.pointlight(0, 0, 0xffff80, 14),
};

function aim(camera) {
  camera.setScroll(random.pick(0, random.between(-30, 30)), random.pick(0, 11));
  camera.setZoom(random.pick(1, 1, 2, 1.25)).setRotation(random.pick(0, 0, 0, 0.1));
  return camera.setAlpha(random.pick(1, 1, 0.9));
}

class World extends Phaser.Scene {
  create({ seed = 0 }) {
    [scene, random] = [this, new Random(seed)];
    if (!this.textures.exists("atlas")) this.addArt();
    tileLayer("tiles", 14, 0, 0).setName("ground");
    for (const [name, make] of Object.entries(KINDS)) {
      if (!only || only.includes(name)) scatter(make().setName(name), WIDTH);
    }
    aim(this.cameras.main);
    if (random.chance(0.3)) this.cameras.main.shake(5000, 0.01);
    const inset = aim(this.cameras.add(290, 10, 100, 80)).setBackgroundColor("rgba(0,60,0,0.5)");
    // A post effect's buffer keeps what the last camera drew beside this one, and a glow spreads it.
    inset.ignore(this.children.getAll("name", "oddEffect"));
    if (random.chance(0.3)) inset.fadeIn(5000, 80, 0, 0);
  }

  addArt() {
    this.textures.addAtlas("atlas", cutOut, atlas(false));
    this.textures.addImage("tiles", tiles);
    this.textures.addImage("spacedTiles", spacedTiles);
    this.textures.addCanvas("uneven", paint(48, 32, true));
    const font = { image: "atlas", width: 16, height: 16, chars: "ABCD ", charsPerRow: 4 };
    this.textures.addImage("letters", cutOut);
    this.cache.bitmapFont.add(
      "font",
      Phaser.GameObjects.RetroFont.Parse(this, { ...font, image: "letters" }),
    );
    this.anims.create({ key: "spin", frames: "atlas", frameRate: 30, repeat: -1 });
    const build = (seed) =>
      new Promise((resolve) => {
        this.events.once("create", () => resolve());
        this.scene.restart({ seed });
      });
    globalThis.controls = { build };
  }
}

const hud = {
  key: "hud",
  active: true,
  create() {
    this.add.rectangle(30, 290, 50, 8, 0xc03030).setName("health");
  },
};

new Phaser.Game({
  width: WIDTH,
  height: HEIGHT,
  backgroundColor: "#203048",
  banner: false,
  audio: { noAudio: true },
  scene: [new World("world"), hud],
  ...options,
});
