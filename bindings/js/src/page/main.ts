// The script that is run in the game's page.

import type { Ignorable } from "../description";
import { asGame, findGames } from "./find";
import type { Game } from "./game";
import { Snapshot } from "./scene";

let remembered: unknown[] = [];
let chosen: Game | undefined;
/** Ends the wait for a frame. It is set only during one. */
let giveUp: (() => void) | undefined;

/** Resolves to nothing if the game does not draw. */
function nextSnapshot(game: Game, ignore: readonly Ignorable[]): Promise<Snapshot | undefined> {
  return new Promise((resolve, reject) => {
    let last: Snapshot | undefined;
    const finish = () => {
      stop();
      giveUp = undefined;
      resolve(last);
    };
    const stop = game.watch((describe) => {
      try {
        last = new Snapshot(describe(), ignore);
      } catch (error) {
        // Thrown from here, it would stop the game's loop.
        reject(error instanceof Error ? error : new Error(String(error)));
      }
      // The game may draw again in this task, as for a HUD, and the last pass shows the frame.
      queueMicrotask(finish);
    });
    giveUp = finish;
  });
}

globalThis.__tileref = {
  remember(objects) {
    remembered = objects.filter(asGame);
  },

  choose(named, canvas) {
    const games = named === undefined ? findGames(remembered) : [asGame(named)];
    const matching = games.filter((game) => game && (!canvas || game.canvas === canvas));
    if (matching.length > 1) {
      throw new Error(
        `tileref: the page has ${matching.length} games. ` +
          "Check a locator of one's canvas, or name it with the option `game`",
      );
    }
    chosen = matching[0];
    return chosen !== undefined;
  },

  async nextFrame(ignore) {
    if (!chosen) throw new Error("tileref: no game was chosen");
    const notReady = chosen.notReady();
    if (notReady) return { notReady };
    const snapshot = await nextSnapshot(chosen, ignore);
    // An empty frame would pass, and prove nothing.
    if (!snapshot || snapshot.isBlank) return { notReady: "the game has nothing in view" };
    return snapshot.describe();
  },

  redraw() {
    if (!giveUp) return;
    try {
      chosen?.redraw();
    } finally {
      giveUp();
    }
  },
};
