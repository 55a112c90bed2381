export { captureFrame } from "./capture";
export type { Capture, CaptureOptions, Target } from "./capture";
export { checkFrame } from "./check";
export type { Check, CheckOptions, Verdict } from "./check";
export type { Box, Ignorable, Ignored } from "./description";
