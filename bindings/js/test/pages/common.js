// Generated art, and what else the pages share.

export const settings = JSON.parse(decodeURIComponent(location.hash.slice(1)) || "{}");

export class Random {
  constructor(seed) {
    this.state = Math.imul(seed + 1, 0x9e3779b1);
  }
  between(low, high) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return low + (high - low) * (this.state / 2 ** 32);
  }
  whole(low, high) {
    return Math.floor(this.between(low, high + 1));
  }
  chance(share) {
    return this.between(0, 1) < share;
  }
  pick(...choices) {
    return choices[this.whole(0, choices.length - 1)];
  }
  color() {
    return this.whole(0, 0xffffff) | 0x404040;
  }
}

/** Cells of 16 texels, each unlike the others and unlike its own mirror images. */
export function paint(width, height, isCutOut) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d");
  const random = new Random(width * height);
  const color = (alpha) => `hsl(${random.whole(0, 359)} 70% ${random.whole(30, 70)}% / ${alpha})`;
  for (let y = 0; y < height; y += 16) {
    for (let x = 0; x < width; x += 16) {
      context.fillStyle = color(isCutOut ? random.pick(1, 0.6) : 1);
      context.beginPath();
      context.roundRect(x, y, 16, 16, isCutOut ? 7 : 0);
      context.fill();
      context.fillStyle = color(1);
      context.fillRect(x + 3, y + 2, 3, 11);
      context.fillRect(x + 3, y + 2, 8, 3);
    }
  }
  return canvas;
}

export async function imageOf(canvas) {
  const image = Object.assign(new Image(), { src: canvas.toDataURL() });
  await image.decode();
  return image;
}

/** An atlas for art of 64 by 64, in the format that both engines read. */
export function atlas(canTurn) {
  const entry = (x, y, w, h, more) => ({
    frame: { x, y, w, h },
    spriteSourceSize: { x: 0, y: 0, w, h },
    sourceSize: { w, h },
    ...more,
  });
  const trim = { spriteSourceSize: { x: 5, y: 3, w: 24, h: 16 }, sourceSize: { w: 32, h: 24 } };
  const frames = {
    plain: entry(0, 0, 32, 32),
    trimmed: entry(32, 0, 24, 16, { trimmed: true, ...trim }),
    turned: entry(0, 32, 24, 16, { rotated: canTurn, trimmed: true, ...trim }),
    sideways: entry(16, 32, 32, 16, { rotated: canTurn }),
    corner: entry(32, 32, 32, 32),
  };
  return { frames, meta: { scale: 1 } };
}

/** Lets a test put one wrapper at a time around a method of the renderer. */
export function bugPlanter(bugs) {
  let undo;
  return (name) => {
    undo?.();
    undo = undefined;
    if (name === "none") return;
    const [owner, method, wrapper] = bugs[name];
    const original = owner[method];
    owner[method] = function (...values) {
      return wrapper(original.bind(this), ...values);
    };
    undo = () => (owner[method] = original);
  };
}
