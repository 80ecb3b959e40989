// Runs every check, and ends with the line "N passed, N failed". `--full` adds the slow specs.
import { existsSync, rmSync } from "node:fs";
import { buildWhatChanged } from "./build.js";
import { inCheckout, npm, readJson, succeeds } from "./checkout.js";
import { compileNativeModules, installPackages } from "./install.js";

const REPORT = inCheckout(`.cache/test-report-${process.pid}.json`);
const IS_FULL = process.argv.includes("--full");
const total = { passed: 0, failed: 0 };
/** @type {string[]} */
const failedStages = [];

/** @typedef {{ ok: boolean, passed?: number, failed?: number }} Outcome */

/**
 * A stage that fails with no failed test to show for it counts as one failure.
 * @param {string} name
 * @param {() => Outcome | Promise<Outcome>} run
 */
async function stage(name, run) {
  console.log(`\n== ${name}`);
  const { ok, passed = 0, failed = 0 } = await attempt(run);
  total.passed += passed;
  total.failed += ok ? failed : Math.max(failed, 1);
  if (!ok) failedStages.push(name);
  return ok;
}

/** @param {() => Outcome | Promise<Outcome>} run */
async function attempt(run) {
  try {
    return await run();
  } catch (error) {
    console.error(/** @type {Error} */ (error).message);
    return { ok: false };
  }
}

/**
 * @param {string} name
 * @param {string[]} args
 */
const tool = (name, ...args) =>
  succeeds([inCheckout(`node_modules/.bin/${name}`), ...args], {
    env: { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: REPORT },
  });

function takeReport() {
  if (!existsSync(REPORT)) throw new Error("The test runner ended without a report.");
  const report = readJson(REPORT);
  rmSync(REPORT);
  return report;
}

function install() {
  installPackages();
  compileNativeModules();
  return { ok: true };
}

function build() {
  buildWhatChanged();
  return { ok: true };
}

function vitest() {
  const filter = IS_FULL ? [] : ["--tags-filter=!full"];
  const ok = tool(
    "vitest",
    "run",
    "--reporter=default",
    "--reporter=json",
    `--outputFile.json=${REPORT}`,
    ...filter,
  );
  const { numPassedTests, numFailedTests } = takeReport();
  return { ok, passed: numPassedTests, failed: numFailedTests };
}

async function playwright() {
  // Loaded late, because it needs an installed package.
  const { findChromium } = await import("./chromium.js");
  if (!findChromium() && !tool("playwright", "install", "--no-shell", "chromium")) {
    throw new Error("Chromium could not be downloaded. Install it, or set MUSTER_CHROMIUM to its path.");
  }
  const filter = IS_FULL ? [] : ["--grep-invert=@full"];
  const ok = tool("playwright", "test", "--reporter=list,json", ...filter);
  const { expected, unexpected } = takeReport().stats;
  return { ok, passed: expected, failed: unexpected };
}

if (await stage("Install", install)) {
  await stage("Lint", () => ({ ok: npm("run", "--silent", "lint") }));
  await stage("Types", () => ({ ok: npm("run", "--silent", "typecheck") }));
  if (await stage("Build", build)) {
    await stage("Vitest", vitest);
    await stage("Playwright", playwright);
  }
}

if (failedStages.length > 0) console.log(`\nFailed: ${failedStages.join(", ")}`);
console.log(`\n${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed > 0 ? 1 : 0;
