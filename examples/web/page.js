// What the two pages share: reading exports, showing frames, and counting the bytes that differ.
// A plain script, not a module, so that the pages also work when opened straight from disk.
'use strict';

// `read` gives the Blob of one of the export's files.
async function loadExport(read) {
  const text = async (name) => (await read(name)).text();
  const bytes = async (name) => (await read(name)).arrayBuffer();
  const manifest = JSON.parse(await text('export.json'));
  if (manifest.format !== 'tileref-export' || manifest.version !== 1) {
    throw new Error('export.json is not a tileref export of version 1');
  }
  const [width, height] = manifest.size;
  const heap = await bytes('heap.bin');
  const expected = await bytes('expected.rgba');
  if (heap.byteLength !== 4 * manifest.heap_words || expected.byteLength !== 4 * width * height) {
    throw new Error('heap.bin or expected.rgba is not the size that export.json says');
  }
  // The first quad of each pass. There is one pass even with no quads, to draw the background.
  const passes = [0];
  while (passes.at(-1) + manifest.quads_per_pass < manifest.longest_list) {
    passes.push(passes.at(-1) + manifest.quads_per_pass);
  }
  return {
    width, height, passes, text,
    quadsPerPass: manifest.quads_per_pass,
    heap: new Uint32Array(heap),
    expected: new Uint8Array(expected),
  };
}

// Calls `drawBlock` for each part of the frame, and joins the pixels that it returns, one word
// each. Blocks keep every pass short, and every target within the device's limits.
async function drawInBlocks({width, height}, side, drawBlock) {
  const frame = new Uint32Array(width * height);
  for (let top = 0; top < height; top += side) {
    for (let left = 0; left < width; left += side) {
      const block = {
        left, top, width: Math.min(side, width - left), height: Math.min(side, height - top),
      };
      const pixels = await drawBlock(block);
      for (let y = 0; y < block.height; ++y) {
        frame.set(pixels.subarray(y * block.width, (y + 1) * block.width), (top + y) * width + left);
      }
    }
  }
  return frame;
}

function report(text) {
  document.body.appendChild(document.createElement('p')).textContent = text;
  console.log(`tileref: ${text}`);
}

// The frame is premultiplied, so with alpha at 255 it is the picture over black.
function show({width, height}, frame) {
  const canvas = Object.assign(document.createElement('canvas'), {width, height});
  const opaque = new Uint8ClampedArray(frame.map((pixel) => pixel | 0xFF000000).buffer);
  document.body.appendChild(canvas).getContext('2d')
      .putImageData(new ImageData(opaque, width, height), 0, 0);
}

// `open` resolves to {device, draw}: a name, and a function from an export to its frame.
async function runPage(open) {
  let renderer;
  async function run(name, read) {
    try {
      if (!renderer) {
        renderer = await open();
        report(`device: ${renderer.device}`);
      }
      const exported = await loadExport(read);
      const frame = await renderer.draw(exported);
      const bytes = new Uint8Array(frame.buffer);
      const differing = exported.expected.reduce((sum, byte, i) => sum + (byte !== bytes[i]), 0);
      report(`${name}: ${differing} of ${bytes.length} bytes differ`);
      show(exported, frame);
    } catch (error) {
      report(`${name}: error: ${error.message}`);
    }
  }

  document.querySelector('input').onchange = ({target}) => {
    const files = new Map([...target.files].map((file) => [file.webkitRelativePath, file]));
    const [folder] = target.files[0]?.webkitRelativePath.split('/') ?? ['the folder'];
    run(folder, (name) => files.get(`${folder}/${name}`) ?? Promise.reject(new Error(`no ${name}`)));
  };

  const query = new URLSearchParams(location.search);
  for (const url of query.getAll('export')) {
    await run(url, async (name) => {
      const response = await fetch(`${url}/${name}`).catch(() => null);
      if (!response?.ok) throw new Error(`cannot fetch ${name}`);
      return response.blob();
    });
  }
  if (query.has('close')) window.close();
}
