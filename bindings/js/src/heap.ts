import type { Page } from "@playwright/test";

/**
 * Shows the page's script every object on the heap, since a bundled game is often held by no
 * global. Only Chromium can list them; elsewhere this does nothing.
 */
export async function searchHeap(page: Page): Promise<void> {
  const browser = page.context().browser();
  if (browser && browser.browserType().name() !== "chromium") return;

  const session = await page.context().newCDPSession(page);
  try {
    const contexts: number[] = [];
    session.on("Runtime.executionContextCreated", ({ context }) => contexts.push(context.id));
    await session.send("Runtime.enable");
    for (const contextId of [...contexts]) {
      const expression = "globalThis.__tileref && Object.prototype";
      const { result } = await session.send("Runtime.evaluate", { expression, contextId });
      if (!result.objectId) continue;
      const { objects } = await session.send("Runtime.queryObjects", {
        prototypeObjectId: result.objectId,
      });
      await session.send("Runtime.callFunctionOn", {
        objectId: objects.objectId,
        functionDeclaration: "function () { __tileref.remember(this); }",
      });
    }
  } finally {
    await session.detach();
  }
}
