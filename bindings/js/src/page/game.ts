import type { Drawing } from "./scene";

/** A running engine. */
export interface Game {
  canvas: unknown;
  /** Why its frames are not worth checking yet, if they are not. Throws if they never will be. */
  notReady(): string | undefined;
  /**
   * Calls `drawn` whenever the engine has drawn to its canvas, before any of the game's code runs.
   * `describe` is valid only during that call. Returns a function that ends the calls.
   */
  watch(drawn: (describe: () => Drawing) => void): () => void;
  /** Draws the objects as they are, with no step of the game's logic. */
  redraw(): void;
}

/** Whether `value` has these properties. The page's classes are out of reach of `instanceof`. */
export function has<Key extends string>(
  value: unknown,
  ...keys: Key[]
): value is Record<Key, unknown> {
  return typeof value === "object" && value !== null && keys.every((key) => key in value);
}
