import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import type { Frame, JSHandle, Locator, Page } from "@playwright/test";

import type { Description, Ignorable, Ignored } from "./description";
import { searchHeap } from "./heap";
import { toPng } from "./png";

export const DEFAULT_TIMEOUT_MS = 5000;
const POLL_MS = 50;
/** A game that draws nothing for this long is taken to have stopped. */
const STOPPED_MS = 250;

/** A page with one game, or the canvas of one game among several or in an iframe. */
export type Target = Page | Locator;

export interface CaptureOptions {
  /** A Pixi application or renderer, or a Phaser game: a handle, or an expression in the page. */
  game?: string | JSHandle;
  /** What to leave unjudged. */
  ignore?: readonly Ignorable[];
  /** How long to wait for the game to start and draw something, in milliseconds. */
  timeout?: number;
}

export interface Capture {
  /** The path of the scene file, whose sheets lie beside it. */
  scene: string;
  /** The path of the frame: a PNG that holds premultiplied pixels. */
  frame: string;
  ignored: Ignored[];
}

async function locate(target: Target, timeout: number): Promise<[Frame, JSHandle | undefined]> {
  if ("mainFrame" in target) return [target.mainFrame(), undefined];
  const canvas = await target.elementHandle({ timeout });
  const frame = await canvas.ownerFrame();
  if (!frame) throw new Error("tileref: the locator's element is in no page");
  return [frame, canvas];
}

async function nextFrame(frame: Frame, element: JSHandle | undefined, options: CaptureOptions) {
  const { game, ignore = [] } = options;
  if (!(await frame.evaluate(() => "__tileref" in globalThis))) {
    await frame.evaluate(await readFile(join(__dirname, "page.js"), "utf8"));
  }
  // Until the game has started, its name may well be undefined.
  const named =
    typeof game === "string"
      ? await frame.evaluateHandle(`try { (${game}) ?? null } catch { null }`)
      : game;
  const described = frame.evaluate((request) => __tileref.nextFrame(request), {
    named,
    element,
    ignore,
  });
  // The timer is on this side because a test may have stopped the page's clock.
  const stopped = sleep(STOPPED_MS, "stopped", { ref: false });
  if ((await Promise.race([described, stopped])) === "stopped") {
    await frame.evaluate(() => {
      __tileref.redraw();
    });
  }
  return described;
}

function noGame(game: CaptureOptions["game"]): string {
  return typeof game === "string"
    ? `\`${game}\` is not a running PixiJS or Phaser game`
    : "found no running PixiJS or Phaser game. Name it with the option `game`; " +
        "for a game in an iframe, check a locator of its canvas";
}

async function describe(target: Target, options: CaptureOptions): Promise<Description> {
  const { game, timeout = DEFAULT_TIMEOUT_MS } = options;
  const deadline = Date.now() + timeout;
  const [frame, element] = await locate(target, timeout);
  for (;;) {
    let result = await nextFrame(frame, element, options);
    if (!result && !game) {
      await searchHeap(frame.page());
      result = await nextFrame(frame, element, options);
    }
    if (result && "scene" in result) return result;
    if (Date.now() >= deadline) {
      throw new Error(`tileref: after ${timeout} ms, ${result?.notReady ?? noGame(game)}`);
    }
    await sleep(POLL_MS);
  }
}

/** Writes the game's next frame into `folder`, with the scene that describes it. */
export async function captureFrame(
  target: Target,
  folder: string,
  options: CaptureOptions = {},
): Promise<Capture> {
  const { scene, sheets, frame, ignored } = await describe(target, options);
  const capture = { scene: join(folder, "scene.json"), frame: join(folder, "frame.png"), ignored };
  await mkdir(folder, { recursive: true });
  await Promise.all([
    writeFile(capture.scene, scene),
    writeFile(capture.frame, toPng(frame)),
    ...Object.entries(sheets).map(([name, sheet]) => writeFile(join(folder, name), toPng(sheet))),
  ]);
  return capture;
}
