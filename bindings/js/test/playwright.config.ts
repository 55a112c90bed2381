import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { defineConfig } from "@playwright/test";

const folders = process.env.PATH?.split(delimiter) ?? [];
/** With none on PATH, Playwright takes its own. */
const chromium = folders.map((folder) => join(folder, "chromium")).find(existsSync);

export default defineConfig({
  workers: 1,
  // WebGL in software starts slowly on a busy machine.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: { launchOptions: { executablePath: chromium, args: ["--enable-unsafe-swiftshader"] } },
  projects: [
    { name: "quick", testIgnore: "stress.spec.ts" },
    { name: "stress", testMatch: "stress.spec.ts" },
  ],
});
