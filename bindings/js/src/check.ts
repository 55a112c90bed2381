import { dirname, join } from "node:path";

import { captureFrame, DEFAULT_TIMEOUT_MS } from "./capture";
import type { Capture, CaptureOptions, Target } from "./capture";
import type { Ignored } from "./description";
import { runProgram } from "./program";

const DEFAULT_MIN_JUDGED = 0.5;
const MAX_IGNORED_LISTED = 10;
/** How the program refuses a frame of which it can judge nothing, or too little. */
const CANNOT_JUDGE = /cannot be judged|nothing to judge/;

export interface CheckOptions extends CaptureOptions {
  /** The path of the program. By default it is in the variable TILEREF, or on PATH. */
  program?: string;
  /** A pass must have judged this share of the frame. The default is 0.5. */
  minJudged?: number;
  /** How much error a GPU is allowed. */
  profile?: "usual" | "vulkan-minimum";
}

/** The commonest keys of what `tileref check --json` prints. */
export interface Verdict {
  passed: boolean;
  summary: string;
  judged: number;
  wrong_pixels: number;
  draws: { draw: number; material: string; wrong_pixels: number; visible_pixels: number }[];
  causes: { cause: string; description: string; explained: number; draw?: number }[];
}

export interface Check extends Capture {
  outcome: "right" | "wrong" | "unjudged";
  /** The share of the frame that was judged. */
  judged: number;
  message: string;
  /** Absent if the program could not judge the frame. */
  verdict?: Verdict;
  /** The path of the HTML report, if the frame is wrong. */
  report?: string;
}

const percent = (share: number) => `${Math.floor(share * 1000) / 10}%`;

function listIgnored(ignored: Ignored[]): string {
  const lines = ignored
    .slice(0, MAX_IGNORED_LISTED)
    .map(({ name, reason, draws }) => `\n  ${name}: ${reason}${draws > 1 ? ` (${draws})` : ""}`);
  if (ignored.length > lines.length) lines.push(`\n  and ${ignored.length - lines.length} more`);
  return lines.length > 0 ? `\nIgnored:${lines.join("")}` : "";
}

async function judge(capture: Capture, options: CheckOptions): Promise<Check> {
  const { program, minJudged = DEFAULT_MIN_JUDGED, profile = "usual" } = options;
  const args = ["check", capture.scene, capture.frame, "--shader=float", "--alpha=premultiplied"];
  const run = (...more: string[]) => runProgram(program, [...args, "--profile", profile, ...more]);
  const explain = (text: string) => text.trim() + listIgnored(capture.ignored);

  const { status, output, errors } = await run("--json");
  if (status > 1 || !output.startsWith("{")) {
    if (!CANNOT_JUDGE.test(errors)) throw new Error(`tileref check failed: ${errors.trim()}`);
    return { ...capture, outcome: "unjudged", judged: 0, message: explain(errors) };
  }
  const verdict = JSON.parse(output) as Verdict;
  const checked = { ...capture, verdict, judged: verdict.judged };
  if (!verdict.passed) {
    // A second run, so that right frames do not pay for a report.
    const report = join(dirname(capture.scene), "report.html");
    const { output: diagnosis } = await run("--report", report);
    return { ...checked, outcome: "wrong", report, message: explain(diagnosis) };
  }
  if (verdict.judged < minJudged) {
    const shortfall =
      `Only ${percent(verdict.judged)} of the frame was judged, ` +
      `and the option \`minJudged\` asks for ${percent(minJudged)}.`;
    return { ...checked, outcome: "unjudged", message: explain(shortfall) };
  }
  return { ...checked, outcome: "right", message: explain(verdict.summary) };
}

/**
 * Judges the game's next frame, and leaves its files in `folder`. A wrong frame is final. One that
 * is mostly ignored, as during a transition, gives way to later ones until the timeout.
 */
export async function checkFrame(
  target: Target,
  folder: string,
  options: CheckOptions = {},
): Promise<Check> {
  const { minJudged = DEFAULT_MIN_JUDGED, timeout = DEFAULT_TIMEOUT_MS } = options;
  if (!(minJudged >= 0 && minJudged <= 1)) {
    throw new RangeError(`tileref: minJudged is ${minJudged}, but must be from 0 to 1`);
  }
  const deadline = Date.now() + timeout;
  for (;;) {
    const check = await judge(await captureFrame(target, folder, options), options);
    if (check.outcome !== "unjudged" || Date.now() >= deadline) return check;
  }
}
