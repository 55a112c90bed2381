import { crc32 } from "node:zlib";

import type { PackedImage } from "./description";

const SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");
const RGBA8 = Buffer.from([8, 6, 0, 0, 0]);

function word(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([word(data.length), body, word(crc32(body))]);
}

/** The page's own encoder will not do: a 2D canvas premultiplies, which loses colours. */
export function toPng({ width, height, rows }: PackedImage): Buffer {
  return Buffer.concat([
    SIGNATURE,
    chunk("IHDR", Buffer.concat([word(width), word(height), RGBA8])),
    chunk("IDAT", Buffer.from(rows, "base64")),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}
