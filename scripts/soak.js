import { buildWhatChanged } from "./build.js";
import { runScript, runTypeScript } from "./checkout.js";
import { compileNativeModules, installPackages } from "./install.js";

await runScript(async () => {
  if (process.platform !== "linux") throw new Error("The soak reads /proc, so it runs only on Linux.");
  installPackages();
  compileNativeModules();
  buildWhatChanged();
  await runTypeScript("e2e/soak/main.ts");
});
