import { readFileSync } from "node:fs";

import { expect, test } from "tileref/playwright";

import { addressOf, check, control, open, serve } from "./support";

test("a failure names the object and attaches the report", async ({ page }, info) => {
  await open(page, "pixi-game");
  await control(page, "plant", "untinted");
  await expect(expect(page).toMatchTileref()).rejects.toThrow("actors/ghost");
  const report = info.attachments.find(({ name }) => name === "tileref-report");
  expect(report?.contentType).toBe("text/html");
  expect(readFileSync(report?.path ?? "", "utf8")).toContain("actors/ghost");

  await expect(page).not.toMatchTileref();
  for (const ignore of ["ghost", "actors", /gho/, [170, 100, 32, 40] as const]) {
    await expect(page).toMatchTileref({ ignore: [ignore] });
  }
  expect(info.annotations[0]?.description).toContain("coin: a fill that is not a flat rectangle");
});

test("options, and the errors that they bring", async ({ page }) => {
  await open(page, "pixi-game");
  await control(page, "expose");
  await expect(page).toMatchTileref({ game: "games.first" });
  await expect(page).toMatchTileref({ game: await page.evaluateHandle("games.first.renderer") });

  const mostlyIgnored = { ignore: [[0, 0, 200, 160] as const], timeout: 1 };
  await expect(expect(page).toMatchTileref(mostlyIgnored)).rejects.toThrow(
    "`minJudged` asks for 50%",
  );
  await expect(expect(page).not.toMatchTileref(mostlyIgnored)).rejects.toThrow("minJudged");
  await expect(page).toMatchTileref({ ...mostlyIgnored, minJudged: 0.1 });
  const allIgnored = await check(page, { ignore: [[0, 0, 240, 160]], minJudged: 0, timeout: 1 });
  expect(allIgnored.outcome).toBe("unjudged");

  await expect(check(page, { program: "no-such-program" })).rejects.toThrow("variable TILEREF");
  await expect(check(page, { game: "games.last", timeout: 1 })).rejects.toThrow(
    "`games.last` is not",
  );
  await expect(check(page, { minJudged: 50 })).rejects.toThrow("from 0 to 1");
});

test("a game in an iframe is found by its canvas", async ({ page }) => {
  await serve(page);
  await page.setContent(`<iframe src="${addressOf("pixi-game")}"></iframe>`);
  await expect(page.frameLocator("iframe").locator("canvas")).toMatchTileref();
  await expect(check(page, { timeout: 1 })).rejects.toThrow(
    "found no running PixiJS or Phaser game",
  );
});

test("Pixi's canvas renderer is refused", async ({ page }) => {
  await open(page, "pixi-game", { preference: "canvas" });
  await expect(check(page)).rejects.toThrow("canvas renderer is not supported");
});
