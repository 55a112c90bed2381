import { join } from "node:path";

import type { Page } from "@playwright/test";
import { checkFrame } from "tileref";
import type { Check, CheckOptions } from "tileref";
import { expect, test } from "tileref/playwright";

const ORIGIN = "http://game.localhost";
/** These builds leave no globals behind, like a game that was bundled. */
const IMPORTS = {
  "pixi.js": "/node_modules/pixi.js/dist/pixi.min.mjs",
  "@pixi/tilemap": "/node_modules/@pixi/tilemap/dist/pixi-tilemap.mjs",
  phaser: "/node_modules/phaser/dist/phaser.esm.min.js",
};

/** The address of a page that runs pages/NAME.js, which reads `settings` from it. */
export function addressOf(name: string, settings: object = {}): string {
  return `${ORIGIN}/${name}#${encodeURIComponent(JSON.stringify(settings))}`;
}

export async function serve(page: Page): Promise<void> {
  await page.unrouteAll();
  await page.route(`${ORIGIN}/**`, (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname.includes(".")) return route.fulfill({ path: join(__dirname, "..", pathname) });
    const body = `<script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>
      <body><script type="module" src="/test/pages${pathname}.js"></script>`;
    return route.fulfill({ contentType: "text/html", body });
  });
}

export async function open(page: Page, name: string, settings: object = {}): Promise<void> {
  await serve(page);
  // A change of the fragment alone would not load the page again.
  if (page.url() !== "about:blank") await page.goto("about:blank");
  await page.goto(addressOf(name, settings));
}

export function check(page: Page, options?: CheckOptions): Promise<Check> {
  return checkFrame(page, test.info().outputPath("check"), { timeout: 30_000, ...options });
}

/** Calls one of the functions that a page lists in its global `controls`. */
export async function control(page: Page, name: string, ...values: unknown[]): Promise<void> {
  await page.waitForFunction("globalThis.controls");
  await page.evaluate(`controls[${JSON.stringify(name)}](...${JSON.stringify(values)})`);
}

/** Plants each bug of the page in turn. The frame must fail, and the message name the object. */
export async function expectBugsToShow(page: Page, culprits: Record<string, string>) {
  for (const [bug, culprit] of Object.entries(culprits)) {
    await control(page, "plant", bug);
    const { outcome, message } = await check(page);
    expect.soft(outcome, bug).toBe("wrong");
    expect.soft(message, bug).toContain(culprit);
  }
  await control(page, "plant", "none");
  await expect(page).toMatchTileref();
}
