import type { Container, RenderOptions, WebGLRenderer } from "pixi.js";

import { ignoredBox } from "../draw";
import type { Color, Draw } from "../draw";
import { has } from "../game";
import type { Game } from "../game";
import { canvasBox } from "../scene";
import type { Drawing } from "../scene";
import { describeStage } from "./tree";

const CLEAR_COLOR_BIT = 0x4000;

function samplesOf(renderer: WebGLRenderer): number {
  const { gl, backBuffer, view } = renderer;
  if (backBuffer.useBackBuffer) return view.antialias ? 4 : 1;
  return Math.max(gl.getParameter(gl.SAMPLES) as number, 1);
}

function watch(renderer: WebGLRenderer, drawn: (describe: () => Drawing) => void): () => void {
  const { gl } = renderer;
  const toCanvas = new WeakSet<RenderOptions>();
  let clearColor: Color = [0, 0, 0, 0];
  let draws: Draw[] = [ignoredBox("canvas", canvasBox(gl), "not cleared before the frame")];

  const describe = (pass: RenderOptions): Drawing => {
    const { clear = true } = pass;
    if (clear === true || Number(clear) & CLEAR_COLOR_BIT) {
      [clearColor, draws] = [pass.clearColor as unknown as Color, []];
    }
    draws = draws.concat(describeStage(renderer, pass));
    return { gl, samples: samplesOf(renderer), clearColor, draws };
  };
  const hook = {
    // Later on, a back buffer takes the place of the target.
    prerender(pass: RenderOptions) {
      if (pass.target === renderer.view.renderTarget) toCanvas.add(pass);
    },
    renderEnd(pass: RenderOptions) {
      if (toCanvas.has(pass)) drawn(() => describe(pass));
    },
  };
  const runners = [renderer.runners.prerender, renderer.runners.renderEnd];
  for (const runner of runners) runner.add(hook);
  return () => {
    for (const runner of runners) runner.remove(hook);
  };
}

function notReady(renderer: WebGLRenderer): string | undefined {
  if (!has(renderer as unknown, "renderPipes")) {
    throw new Error("tileref: this is PixiJS 7 or older, and only PixiJS 8 is supported");
  }
  if (renderer.name !== "webgl") {
    throw new Error(
      `tileref: PixiJS's ${renderer.name} renderer is not supported. ` +
        "Start the application with `preference: 'webgl'`, in a browser that has WebGL",
    );
  }
  if (!has(renderer.gl as unknown, "canvas")) return "PixiJS has not started";
  return renderer.gl.isContextLost() ? "the WebGL context is lost" : undefined;
}

/** Takes an application or a renderer. */
export function asPixiGame(value: unknown): Game | undefined {
  const found = has(value, "renderer", "stage") ? value.renderer : value;
  if (!has(found, "runners", "lastObjectRendered", "view")) return undefined;
  const isDestroyed = has(found, "renderPipes") && !found.renderPipes;
  if (isDestroyed) return undefined;
  const renderer = found as WebGLRenderer;
  return {
    canvas: has(found, "canvas") ? found.canvas : found.view,
    notReady: () => notReady(renderer),
    watch: (drawn) => watch(renderer, drawn),
    redraw() {
      const stage = renderer.lastObjectRendered as Container | undefined;
      if (stage && !stage.destroyed) renderer.render({ container: stage });
    },
  };
}
