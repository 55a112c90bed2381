// The script that is run in the game's page.

import type { Ignorable, Request } from "../description";
import { asGame, findGames } from "./find";
import type { Game } from "./game";
import { Snapshot } from "./scene";

let remembered: unknown[] = [];
/** For each wait for a frame, a function that draws the frame and ends the wait. */
const redraws = new Set<() => void>();

function chooseGame({ named, element }: Request): Game | undefined {
  const games = named === undefined ? findGames(remembered) : [asGame(named)];
  const matching = games.filter(
    (game) => game && (!(element instanceof Node) || element.contains(game.canvas as Node)),
  );
  if (matching.length > 1) {
    throw new Error(
      `tileref: the page has ${matching.length} games. ` +
        "Check a locator of one's canvas, or name it with the option `game`",
    );
  }
  return matching[0];
}

/** Resolves to nothing if the game does not draw. */
function nextSnapshot(game: Game, ignore: readonly Ignorable[]): Promise<Snapshot | undefined> {
  return new Promise((resolve, reject) => {
    let last: Snapshot | undefined;
    const finish = () => {
      stop();
      redraws.delete(redraw);
      resolve(last);
    };
    const redraw = () => {
      queueMicrotask(finish);
      game.redraw();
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
    redraws.add(redraw);
  });
}

globalThis.__tileref = {
  remember(objects) {
    remembered = objects.filter(asGame);
  },

  async nextFrame(request) {
    const game = chooseGame(request);
    if (!game) return null;
    const notReady = game.notReady();
    if (notReady) return { notReady };
    const snapshot = await nextSnapshot(game, request.ignore);
    // An empty frame would pass, and prove nothing.
    if (!snapshot || snapshot.isBlank) return { notReady: "the game has nothing in view" };
    return snapshot.describe();
  },

  redraw() {
    for (const redraw of redraws) redraw();
  },
};
