import { execFile } from "node:child_process";

const MAX_OUTPUT_BYTES = 1 << 28;

export interface Outcome {
  /** 0 for a pass, 1 for a failure and 2 for an error. */
  status: number;
  output: string;
  errors: string;
}

export function runProgram(given: string | undefined, args: string[]): Promise<Outcome> {
  const program = [given, process.env.TILEREF].find(Boolean) ?? "tileref";
  return new Promise((resolve, reject) => {
    execFile(program, args, { maxBuffer: MAX_OUTPUT_BYTES }, (error, output, errors) => {
      const status = error ? error.code : 0;
      if (typeof status === "number") {
        resolve({ status, output, errors });
        return;
      }
      const message = error?.signal
        ? `the program "${program}" was ended by ${error.signal}`
        : `cannot run the program "${program}" (${String(status)}). Install tileref on PATH, ` +
          "or give its path in the environment variable TILEREF or the option `program`";
      reject(new Error(`tileref: ${message}`));
    });
  });
}
