import { buildWhatChanged } from "./build.js";
import { runScript, runTypeScript } from "./checkout.js";

await runScript(async () => {
  buildWhatChanged();
  await runTypeScript("e2e/picture.ts");
});
