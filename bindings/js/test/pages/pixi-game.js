// A small game that never stands still, and bugs to plant in its renderer.

import { Application, Assets, Container, Graphics, Sprite, Text, TilingSprite } from "pixi.js";

import { bugPlanter, paint, settings } from "./common.js";

const app = new Application();
await app.init({ width: 240, height: 160, ...settings });
document.body.append(app.canvas);

const load = (canvas) => Assets.load(canvas.toDataURL());
const sky = new TilingSprite({
  label: "sky",
  texture: await load(paint(64, 64, false)),
  width: 240,
  height: 160,
});
const texture = await load(paint(32, 32, true));
const hero = new Sprite({ label: "hero", texture, anchor: 0.5, scale: 1.5, y: 80 });
const ghost = new Sprite({ label: "ghost", texture, x: 170, y: 100, alpha: 0.6, tint: 0x80ffc0 });
const coin = new Graphics({ label: "coin" }).circle(200, 30, 10).fill("gold");
const score = new Text({ text: "0", style: { fill: "white" } });
app.stage.addChild(sky, new Container({ label: "actors", children: [hero, ghost] }), coin, score);

let frame = 0;
app.ticker.add(() => {
  frame++;
  sky.tilePosition.x = -0.7 * frame;
  hero.x = 80 + 30 * Math.sin(frame / 9);
  hero.rotation = frame / 20;
  ghost.y = 100 + (frame % 7);
  score.text = String(frame);
});

/** A bug by which the batcher packs `victim` with these fields changed. */
function packing(victim, change) {
  const batcher = app.renderer.renderPipes.batch._activeBatch;
  const pack = (original, quad, ...rest) => {
    const isVictim = quad.renderable === victim;
    const changed = Object.entries(change(quad)).map(([key, value]) => [key, { value }]);
    return original(isVictim ? Object.create(quad, Object.fromEntries(changed)) : quad, ...rest);
  };
  return [Object.getPrototypeOf(batcher), "packQuadAttributes", pack];
}

app.render();
globalThis.controls = {
  plant: bugPlanter({
    moved: packing(hero, ({ transform }) => ({ transform: transform.clone().translate(2, 0) })),
    untinted: packing(ghost, ({ color }) => ({ color: color | 0xffffff })),
    dropped: packing(ghost, () => ({ color: 0 })),
    stale: [hero, "updateLocalTransform", () => undefined],
  }),
  stop: () => app.stop(),
  expose: () => (globalThis.games = { first: app }),
  drawHud() {
    const hud = new Container({ children: [new Sprite({ texture, x: 10, y: 120 })] });
    const render = app.renderer.render.bind(app.renderer);
    app.ticker.add(() => render({ container: hud, clear: false }), null, -100);
  },
};
