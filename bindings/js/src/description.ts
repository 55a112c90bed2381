// What passes between the test's process and the page.

/** x, y, width and height. */
export type Box = readonly [number, number, number, number];

/** An object's name, a pattern for its path, or a box in the canvas's own pixels. */
export type Ignorable = string | RegExp | Box;

/** RGBA rows, top first, each after a zero byte as in a PNG: deflated, then in base64. */
export interface PackedImage {
  width: number;
  height: number;
  rows: string;
}

/** Draws of one object that could not be described. */
export interface Ignored {
  name: string;
  reason: string;
  draws: number;
}

export interface Description {
  /** The text of a scene file. */
  scene: string;
  /** By the file names that the scene gives them, with straight alpha. */
  sheets: Record<string, PackedImage>;
  /** The framebuffer, unchanged. */
  frame: PackedImage;
  ignored: Ignored[];
}

export interface Request {
  /** The game, if the user named it. It is null while that name has no value. */
  named: unknown;
  /** The game's canvas or an element around it, if the user gave one. */
  element: unknown;
  ignore: readonly Ignorable[];
}

/** What the page's script leaves in `globalThis.__tileref`. */
export interface PageScript {
  /** Keeps those of `objects` that are games, for later searches. */
  remember(objects: unknown[]): void;
  /** Describes the game's next frame, or says why that is not worth checking yet. Null if there is no game. */
  nextFrame(request: Request): Promise<Description | { notReady: string } | null>;
  /** Makes games that have stopped draw the frames that `nextFrame` waits for. */
  redraw(): void;
}

declare global {
  var __tileref: PageScript;
}
