import { randomInt } from "node:crypto";
import { cpSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { cleaningUp, launchBrowser } from "../bench/stage.ts";
import { startMuster } from "../fixtures/muster.ts";
import { soak } from "./soak.ts";

const { values } = parseArgs({
  options: {
    minutes: { type: "string", default: "30" },
    seed: { type: "string", default: String(randomInt(1_000_000)) },
    pause: { type: "string", default: "1" },
  },
});

function numberOf(name: keyof typeof values) {
  if (/^\d+(\.\d+)?$/.test(values[name])) return Number(values[name]);
  throw new Error(`--${name} is "${values[name]}". Give a number of 0 or more.`);
}

const options = {
  minutes: numberOf("minutes"),
  seed: Math.floor(numberOf("seed")),
  pauseMs: numberOf("pause") * 1000,
};
const say = (line: string) => console.log(`${process.uptime().toFixed(1).padStart(7)} s  ${line}`);

await cleaningUp(async (defer) => {
  const muster = await startMuster();
  defer(muster.close);
  await soak(muster, await launchBrowser(defer), { ...options, say }).catch((error) => {
    const kept = mkdtempSync(join(tmpdir(), "muster-soak-"));
    cpSync(muster.userHome, kept, { recursive: true });
    say(`Failed. The project and Muster's home are copied to ${kept}`);
    throw error;
  });
  say("Passed");
});
