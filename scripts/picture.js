import { buildWhatChanged } from "./build.js";
import { inCheckout, runScript } from "./checkout.js";

await runScript(async () => {
  buildWhatChanged();
  // Node 20 cannot run TypeScript by itself.
  const { runnerImport } = await import("vite");
  await runnerImport(inCheckout("e2e/picture.ts"));
});
