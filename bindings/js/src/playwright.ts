import { mkdtemp, rm } from "node:fs/promises";

import { expect as baseExpect, test } from "@playwright/test";

import type { Target } from "./capture";
import { checkFrame } from "./check";
import type { CheckOptions } from "./check";

export { test };

export const expect = baseExpect.extend({
  /** Passes if the game's next frame is a right picture of its objects. */
  async toMatchTileref(target: Target, options: CheckOptions = {}) {
    const info = test.info();
    const folder = await mkdtemp(info.outputPath("tileref-"));
    // To Playwright, a timeout of 0 is none.
    const timeout = options.timeout ?? this.timeout;
    const check = await checkFrame(target, folder, {
      ...options,
      timeout: timeout || info.timeout,
    });

    // A frame that was not judged is neither right nor wrong, so `not` fails on it too.
    const pass = check.outcome === "unjudged" ? this.isNot : check.outcome === "right";
    if (pass !== this.isNot) {
      await rm(folder, { recursive: true });
      if (check.judged < 1) info.annotations.push({ type: "tileref", description: check.message });
    } else {
      if (check.report) await info.attach("tileref-report", { path: check.report });
      await info.attach("tileref-frame", { path: check.frame });
    }
    const call = `expect(page).${this.isNot ? "not." : ""}toMatchTileref()`;
    const message = () => `${call}\n\n${check.message}\n\nScene: ${check.scene}`;
    return { name: "toMatchTileref", pass, message };
  },
});
