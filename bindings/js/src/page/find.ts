import { has } from "./game";
import type { Game } from "./game";
import { asPhaserGame } from "./phaser/game";
import { asPixiGame } from "./pixi/game";

/** Globals that are getters are left alone: reading one may run the page's code. */
function globalValues(): unknown[] {
  const properties = Object.values(Object.getOwnPropertyDescriptors(globalThis));
  return properties.map((property): unknown => property.value);
}

export function asGame(value: unknown): Game | undefined {
  try {
    return asPixiGame(value) ?? asPhaserGame(value);
  } catch {
    // Another origin's window, a revoked proxy or a class's prototype: none of them is a game.
    return undefined;
  }
}

/** One game for each canvas in the document, among the globals and `others`. */
export function findGames(others: readonly unknown[]): Game[] {
  const games = [...globalValues(), ...others].map(asGame).filter((game) => game !== undefined);
  const shown = games.filter(({ canvas }) => has(canvas, "isConnected") && canvas.isConnected);
  return [...new Map(shown.map((game) => [game.canvas, game])).values()];
}
