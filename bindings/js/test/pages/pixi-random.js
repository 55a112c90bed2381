// A stage with every kind of object, placed at random. Those that a scene cannot express are
// labelled "odd".

import { CompositeTilemap } from "@pixi/tilemap";
import * as PIXI from "pixi.js";

import { atlas, imageOf, paint, Random, settings } from "./common.js";

const [WIDTH, HEIGHT] = [400, 300];
const { scaleMode = "linear", mipmaps = false, only, ...options } = settings;
const app = new PIXI.Application();
await app.init({ width: WIDTH, height: HEIGHT, background: "#203048", ...options });
document.body.append(app.canvas);

const textureOf = (resource) =>
  PIXI.Texture.from({ resource, scaleMode, autoGenerateMipmaps: mipmaps });
const ground = textureOf(await imageOf(paint(64, 64, false)));
const pattern = textureOf(await createImageBitmap(paint(32, 32, true)));
const uneven = textureOf(paint(48, 32, true));
const frames = await new PIXI.Spritesheet(
  textureOf(await imageOf(paint(64, 64, true))),
  atlas(true),
).parse();

let random;
const anyFrame = () => random.pick(...Object.values(frames));
const sprite = () => new PIXI.Sprite({ texture: anyFrame(), anchor: random.pick(0, 0.5, 0.3) });
const group = (...children) => new PIXI.Container({ children });

function scatter(object, reach) {
  const place = (whole) => (random.chance(0.3) ? random.whole(0, whole) : random.between(0, whole));
  object.position.set(place(reach), place(reach * 0.75));
  if (random.chance(0.5)) object.scale.set(random.between(0.6, 1.8), random.between(0.6, 1.8));
  if (random.chance(0.2)) object.scale.x *= -1;
  if (random.chance(0.3)) object.rotation = random.between(0, 6.28);
  if (random.chance(0.1)) object.skew.set(random.between(-0.4, 0.4), random.between(-0.4, 0.4));
  if (random.chance(0.2)) object.pivot.set(5, 9);
  if (random.chance(0.1)) object.origin.set(7, 4);
  if (random.chance(0.3)) object.tint = random.color();
  if (random.chance(0.3)) object.alpha = random.between(0.3, 1);
  if (random.chance(0.2)) object.blendMode = random.pick("add", "multiply", "screen");
  if (random.chance(0.2)) object.zIndex = random.whole(0, 3);
  return object;
}

const crowd = () => group(...[1, 2, 3].map(() => scatter(sprite(), 40)));

function masked(mask) {
  const content = crowd();
  content.mask = mask;
  return group(content, mask);
}

/** Its accessors do not mean what a container's do. */
class Wrapper extends PIXI.Container {
  get tint() {
    return 0x123456;
  }
  set tint(color) {
    for (const child of this.children) child.tint = color;
  }
}

const KINDS = {
  sprite,
  subclass: () => new Wrapper({ children: [sprite()] }),
  canvas: () => new PIXI.Sprite(uneven),
  symmetry() {
    const frame = new PIXI.Rectangle(16, 16, 32, 32);
    return new PIXI.Sprite(
      new PIXI.Texture({ source: ground.source, frame, rotate: 2 * random.whole(0, 7) }),
    );
  },
  animated: () =>
    new PIXI.AnimatedSprite({
      textures: Object.values(frames),
      autoPlay: true,
      animationSpeed: 0.5,
    }),
  nested: () => group(scatter(crowd(), 30), scatter(sprite(), 30)),
  renderGroup: () => Object.assign(crowd(), { isRenderGroup: true }),
  hidden: () => Object.assign(crowd(), { [random.pick("visible", "renderable")]: false }),
  layered() {
    const [layer, lifted] = [new PIXI.RenderLayer(), crowd()];
    layer.attach(lifted.children[0]);
    return group(lifted, sprite(), layer);
  },
  cached() {
    const cached = crowd();
    for (const child of cached.children) child.blendMode = "normal";
    cached.cacheAsTexture(true);
    return cached;
  },
  rendered: () => new PIXI.Sprite(app.renderer.generateTexture(sprite())),
  tiling: () =>
    new PIXI.TilingSprite({
      texture: pattern,
      width: 70,
      height: 45.5,
      anchor: random.pick(0, 0.5),
      applyAnchorToTexture: random.chance(0.5),
      tilePosition: { x: random.between(-99, 99), y: random.pick(0, 7) },
      tileScale: { x: random.pick(1, 1.3), y: random.pick(1, 0.8) },
    }),
  oddTiling: () =>
    Object.assign(KINDS.tiling(), {
      texture: random.pick(pattern, frames.corner, frames.sideways),
      tileRotation: random.pick(0, 0.4),
    }),
  nineSlice: () =>
    new PIXI.NineSliceSprite({
      texture: anyFrame(),
      topHeight: 4,
      bottomHeight: 7,
      width: random.pick(15, 60),
      height: 44,
      leftWidth: 6,
    }),
  text: () =>
    new PIXI.Text({
      text: `Score ${random.whole(0, 999)}`,
      anchor: random.pick(0, 0.5),
      style: { fill: "white", fontSize: 16, padding: random.pick(0, 3), stroke: "black" },
    }),
  bitmapText: () => new PIXI.BitmapText({ text: "Ab 12", style: { fill: "gold", fontSize: 24 } }),
  rectangles: () =>
    new PIXI.Graphics()
      .rect(0, 0, 40, 12)
      .fill(random.color())
      .rect(5, 5, 20.5, 20)
      .fill({ color: random.color(), alpha: 0.6 }),
  tilemap() {
    const tilemap = new CompositeTilemap();
    for (let i = 0; i < 9; i++) {
      const [u, v, rotate] = [
        16 * random.whole(0, 3),
        16 * random.whole(0, 3),
        2 * random.whole(0, 7),
      ];
      tilemap.tile(ground, 16 * (i % 3), 16 * Math.floor(i / 3), {
        u,
        v,
        rotate,
        tileWidth: 16,
        tileHeight: 16,
      });
    }
    return tilemap;
  },
  window: () => masked(new PIXI.Graphics().rect(4, 6, 30, 25).fill()),

  oddMask: () => masked(random.pick(new PIXI.Graphics().circle(20, 20, 15).fill(), sprite())),
  oddShapes: () =>
    new PIXI.Graphics()
      .star(0, 0, 5, 14)
      .fill("red")
      .stroke({ width: 3, color: "white" })
      .rect(10, 10, 40, 30)
      .stroke({ width: 2, color: "cyan", alignment: random.pick(0, 0.5, 1) }),
  oddFilter: () =>
    Object.assign(sprite(), { filters: new PIXI.BlurFilter({ strength: 3, quality: 1 }) }),
  oddMesh: () => new PIXI.MeshPlane({ texture: pattern }),
  oddParticles() {
    const particles = [0, 9].map(
      (x) => new PIXI.Particle({ texture: pattern, x, scaleX: 0.4, scaleY: 0.4 }),
    );
    const container = new PIXI.ParticleContainer();
    container.addParticle(...particles);
    return container;
  },
};

function build(seed) {
  random = new Random(seed);
  for (const child of app.stage.removeChildren()) child.destroy({ children: true });
  const world = app.stage.addChild(new PIXI.Container({ label: "world" }));
  world.addChild(new PIXI.Sprite({ label: "ground", texture: ground, scale: 3, zIndex: -2 }));
  for (const [label, make] of Object.entries(KINDS)) {
    if (only && !only.includes(label)) continue;
    world.addChild(scatter(Object.assign(make(), { label }), WIDTH));
  }
  // A camera that has gone far, where floats are coarse.
  const distance = random.pick(0, 0, 3000.3);
  world.position.set(distance, distance);
  app.stage.position.set(-distance, -distance);
  app.stage.alpha = random.pick(1, 1, 0.9);
  // The tilemap package needs WebGL 2. It also applies the transform of the render group that was
  // drawn last, which may be the stage, on top of its own: a real bug, which the check finds.
  const tilemap = world.getChildByLabel("tilemap");
  if (distance || options.preferWebGLVersion === 1) tilemap?.destroy();
  else if (tilemap) tilemap.zIndex = -1;
}

build(0);
globalThis.controls = { build };
