import { expect, test } from "tileref/playwright";

import { check, control, expectBugsToShow, open } from "./support";

test("a moving game passes, and bugs in its renderer are blamed on the object", async ({
  page,
}) => {
  await open(page, "phaser-game");
  for (let frame = 0; frame < 3; frame++) await expect(page).toMatchTileref({ minJudged: 0.98 });
  await expectBugsToShow(page, {
    moved: "level/hero",
    untinted: "level/Image actors 1",
    culled: "level/ground",
  });
  await control(page, "stop");
  await expect(page).toMatchTileref();
});

test("every kind of object passes, and only the odd ones are ignored", async ({ page }) => {
  await open(page, "phaser-random");
  await control(page, "build", 1);
  const { outcome, message, ignored } = await check(page);
  expect(outcome, message).toBe("right");
  expect(ignored.filter(({ name }) => !/odd|window/.test(name))).toEqual([]);
});

test("pixel art", async ({ page }) => {
  await open(page, "phaser-random", { pixelArt: true });
  await control(page, "build", 2);
  await expect(page).toMatchTileref();
});

test("the canvas renderer is refused", async ({ page }) => {
  await open(page, "phaser-game", { type: 1 });
  await expect(check(page)).rejects.toThrow("Start the game with `type: Phaser.WEBGL`");
});
