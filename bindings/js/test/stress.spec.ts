// Many random scenes under each of the engines' settings. FIRST and SEEDS pick the seeds.

import { checkFrame } from "tileref";
import { expect, test } from "tileref/playwright";

import { control, open } from "./support";

const FIRST = Number(process.env.FIRST ?? 1);
const SEEDS = Number(process.env.SEEDS ?? 25);
/** Names of the pages' kinds of object, with commas between, to narrow a failure down. */
const only = process.env.ONLY?.split(",");

const SETTINGS = {
  "pixi-random": [
    {},
    { scaleMode: "nearest" },
    { scaleMode: "nearest", roundPixels: true, resolution: 2 },
    { antialias: true, resolution: 1.5 },
    { mipmaps: true, useBackBuffer: true },
    { backgroundAlpha: 0.4, preferWebGLVersion: 1 },
  ],
  "phaser-random": [
    {},
    { pixelArt: true },
    { antialiasGL: false },
    { roundPixels: true, mipmapFilter: "LINEAR_MIPMAP_LINEAR" },
    { transparent: true, antialiasGL: false },
  ],
};

for (const [name, list] of Object.entries(SETTINGS)) {
  for (const settings of list) {
    test(`${name} ${JSON.stringify(settings)}`, async ({ page }, info) => {
      test.setTimeout(30_000 + 10_000 * SEEDS);
      await open(page, name, { ...settings, only });
      let judged = 0;
      for (let seed = FIRST; seed < FIRST + SEEDS; seed++) {
        await control(page, "build", seed);
        const check = await checkFrame(page, info.outputPath(`${seed}`), { minJudged: 0 });
        expect.soft(check.outcome, `seed ${seed}: ${check.message}`).toBe("right");
        judged += check.judged / SEEDS;
      }
      console.log(`${SEEDS} frames, ${Math.round(100 * judged)}% judged on average`);
    });
  }
}
