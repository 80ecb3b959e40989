import { buildWhatChanged } from "./build.js";
import { inCheckout, runScript } from "./checkout.js";
import { compileNativeModules, installPackages } from "./install.js";

await runScript(async () => {
  if (process.platform !== "linux") throw new Error("The soak reads /proc, so it runs only on Linux.");
  installPackages();
  compileNativeModules();
  buildWhatChanged();
  // Loaded late, because it is an installed package. Node 20 cannot run TypeScript by itself.
  const { runnerImport } = await import("vite");
  await runnerImport(inCheckout("e2e/soak/main.ts"));
});
