import type Phaser from "phaser";

import { ignoredBox } from "../draw";
import type { Draw } from "../draw";
import { has } from "../game";
import type { Game } from "../game";
import { canvasBox } from "../scene";
import type { Drawing } from "../scene";
import { describeCamera } from "./camera";
import type { Camera, Renderer } from "./placement";

/** The values of a scene's `status` before it has run `create`. */
const STARTING = [2, 3, 4];

function watch(game: Phaser.Game, drawn: (describe: () => Drawing) => void): () => void {
  const renderer = game.renderer as Renderer;
  const { gl } = renderer;
  let draws: Draw[] = [];
  let failure: Error | undefined;

  // A game may change its objects between cameras, so each is described as soon as it is done.
  const onCamera = (scene: Phaser.Scene, camera: Camera) =>
    camera.once("postrender", () => {
      try {
        draws = draws.concat(describeCamera(renderer, scene, camera));
      } catch (error) {
        failure = error as Error;
      }
    });
  const describe = (): Drawing => {
    if (failure) throw failure;
    const { redGL, greenGL, blueGL, alphaGL } = game.config.backgroundColor;
    const samples = Math.max(gl.getParameter(gl.SAMPLES) as number, 1);
    if (!game.config.clearBeforeRender) {
      draws.unshift(ignoredBox("canvas", canvasBox(gl), "not cleared before the frame"));
    }
    return { gl, samples, clearColor: [redGL, greenGL, blueGL, alphaGL], draws };
  };
  const onFrame = () => {
    drawn(describe);
    draws = [];
  };
  renderer.on("render", onCamera).on("postrender", onFrame);
  return () => renderer.off("render", onCamera).off("postrender", onFrame);
}

/** Phaser 4 has no pipelines, texture wrappers came with 3.80, and until 3.85 a shader rounded. */
function isKnownVersion(renderer: unknown): boolean {
  if (!has(renderer, "pipelines", "glTextureWrappers")) return false;
  const { uniforms } = (renderer as Renderer).pipelines.MULTI_PIPELINE.currentShader;
  return !("uRoundPixels" in uniforms);
}

function notReady(game: Phaser.Game): string | undefined {
  const renderer: unknown = game.renderer;
  if (!game.isRunning) return "Phaser has not started";
  if (!has(renderer, "gl")) {
    throw new Error(
      "tileref: Phaser's canvas and headless renderers are not supported. " +
        "Start the game with `type: Phaser.WEBGL`, in a browser that has WebGL",
    );
  }
  if (!isKnownVersion(renderer)) throw new Error("tileref: only Phaser 3.85 to 3.90 is supported");
  if ((game.renderer as Renderer).gl.isContextLost()) return "the WebGL context is lost";
  const loading = game.scene.scenes.find(({ sys }) => STARTING.includes(sys.settings.status));
  return loading && `the scene "${loading.sys.settings.key}" is still loading`;
}

/** Takes a game or one of its scenes. */
export function asPhaserGame(value: unknown): Game | undefined {
  const found = has(value, "sys", "game") ? value.game : value;
  if (!has(found, "isBooted", "loop", "renderer", "textures")) return undefined;
  const isDestroyed = has(found.loop, "game") && !found.loop.game;
  if (isDestroyed) return undefined;
  const game = found as Phaser.Game;
  return {
    canvas: game.canvas,
    notReady: () => notReady(game),
    watch: (drawn) => watch(game, drawn),
    redraw() {
      game.renderer.preRender();
      game.scene.render(game.renderer);
      game.renderer.postRender();
    },
  };
}
