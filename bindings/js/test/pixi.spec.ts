import { expect, test } from "tileref/playwright";

import { check, control, expectBugsToShow, open } from "./support";

test("a moving game passes, and bugs in its renderer are blamed on the object", async ({
  page,
}) => {
  await open(page, "pixi-game");
  for (let frame = 0; frame < 3; frame++) await expect(page).toMatchTileref({ minJudged: 0.98 });
  await expectBugsToShow(page, {
    moved: "actors/hero",
    untinted: "actors/ghost",
    dropped: "actors/ghost",
    stale: "actors/hero",
  });
});

test("a second pass, and a game that has stopped", async ({ page }) => {
  await open(page, "pixi-game", { antialias: true });
  await control(page, "drawHud");
  await expect(page).toMatchTileref();
  await control(page, "stop");
  await expect(page).toMatchTileref();
});

test("every kind of object passes, and only the odd ones are ignored", async ({ page }) => {
  await open(page, "pixi-random");
  await control(page, "build", 1);
  const { outcome, message, ignored } = await check(page);
  expect(outcome, message).toBe("right");
  expect(ignored.filter(({ name }) => !/odd|window/.test(name))).toEqual([]);
});

test("pixel art, at twice the resolution, on a transparent canvas", async ({ page }) => {
  const settings = { scaleMode: "nearest", roundPixels: true, resolution: 2, backgroundAlpha: 0.4 };
  await open(page, "pixi-random", settings);
  await control(page, "build", 2);
  await expect(page).toMatchTileref();
});
