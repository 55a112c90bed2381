// Puts the images that fault_survey saved to pixelmatch and odiff, and counts each tool's false
// alarms and misses. Each compares with the exact frame, and fails an image if any pixel differs.
//
// usage: node peers.mjs FOLDER...    (from a folder where the packages are installed)
import {spawnSync} from "node:child_process";
import {readFileSync} from "node:fs";
import {createRequire} from "node:module";
import {join, resolve} from "node:path";

const require = createRequire(resolve("package.json"));
const {default: pixelmatch} = await import(require.resolve("pixelmatch"));
const {PNG} = require("pngjs");

function pixelmatchFails(expected, actual, options) {
  const [a, b] = [expected, actual].map(path => PNG.sync.read(readFileSync(path)));
  return pixelmatch(a.data, b.data, null, a.width, a.height, options) > 0;
}

function odiffFails(expected, actual) {
  const {status, stderr} = spawnSync("node_modules/.bin/odiff", [expected, actual]);
  if (status !== 0 && status !== 22) throw new Error(`odiff exited with ${status}: ${stderr}`);
  return status !== 0;
}

const tools = {
  "tileref": (expected, actual, verdict) => verdict !== "pass",
  "pixelmatch": (expected, actual) => pixelmatchFails(expected, actual),
  "pixelmatch, threshold 0.01": (expected, actual) => pixelmatchFails(expected, actual, {threshold: 0.01}),
  "odiff": odiffFails,
};

const rows = process.argv.slice(2).flatMap(folder =>
  readFileSync(join(folder, "index.tsv"), "utf8").trim().split("\n").map(line => {
    const [group, expected, actual, verdict] = line.split("\t");
    return {group, images: [join(folder, expected), join(folder, actual)], verdict};
  }));
const [right, mutants] = ["right", "mutant"].map(group => rows.filter(row => row.group === group));

console.log(`| tool | false alarms in ${right.length} right frames | passes among ${mutants.length} mutants |`);
console.log("| --- | ---: | ---: |");
for (const [name, tool] of Object.entries(tools)) {
  const failures = frames => frames.filter(row => tool(...row.images, row.verdict)).length;
  console.log(`| ${name} | ${failures(right)} | ${mutants.length - failures(mutants)} |`);
}
