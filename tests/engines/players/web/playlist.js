// What the web players share. playlist.py describes the file that they read.
export const width = 128, height = 96, background = 0x292b3b;

function parseSprite([sheet, filter, ...words]) {
  const numbers = words.map(Number);
  const source = numbers.splice(0, 4);
  const [x, y, scaleX, scaleY, degrees, flipX, flipY] = numbers.splice(0, 7);
  const tint = numbers.splice(0, 3).reduce((rgb, value) => rgb << 8 | Math.round(value * 255), 0);
  const [alpha, additive, parentX, parentY, parentScaleX, parentScaleY, ...clip] = numbers;
  return {
    sheet, filter, source, x, y, scaleX, scaleY, degrees, flipX, flipY, tint, alpha, additive,
    parent: {x: parentX, y: parentY, scaleX: parentScaleX, scaleY: parentScaleY},
    clip: clip[2] < width ? clip : null,
  };
}

export async function readFrames() {
  const frames = [];
  let frame = {sprites: [], texts: []};
  for (const line of (await (await fetch("playlist.txt")).text()).trim().split("\n")) {
    const [command, ...words] = line.split(" ");
    if (command === "sprite") {
      frame.sprites.push(parseSprite(words));
    } else if (command === "text") {
      frame.texts.push({x: Number(words[0]), y: Number(words[1]), word: words[2]});
    } else {
      frames.push({...frame, file: words[0]});
      frame = {sprites: [], texts: []};
    }
  }
  return frames;
}

// Call it in the task that drew the frame: the browser then clears a WebGL canvas.
export async function save(canvas, file) {
  const png = await fetch(canvas.toDataURL());
  await fetch(file, {method: "PUT", body: await png.blob()});
}
