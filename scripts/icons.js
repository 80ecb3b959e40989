// Draws the installed app's icons from public/icon.svg: node scripts/icons.js
import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { inCheckout } from "./checkout.js";
import { findChromium } from "./chromium.js";

const PLATE = "#161920";

// Android keeps only a circle of 80% for sure. iOS rounds the corners itself, and shows black where there is no colour.
const ICONS = [
  { name: "icon-192", size: 192, scale: 1, background: "none" },
  { name: "icon-512", size: 512, scale: 1, background: "none" },
  { name: "icon-maskable", size: 512, scale: 0.76, background: PLATE },
  { name: "apple-touch-icon", size: 180, scale: 0.94, background: PLATE },
];

const svg = readFileSync(inCheckout("public/icon.svg"), "utf8");
const browser = await chromium.launch({ executablePath: findChromium() });
for (const { name, size, scale, background } of ICONS) {
  const page = await browser.newPage({ viewport: { width: size, height: size } });
  await page.setContent(
    `<style>body { margin: 0; background: ${background} } svg { display: block; scale: ${scale} }</style>${svg}`,
  );
  await page.screenshot({ path: inCheckout(`public/${name}.png`), omitBackground: true });
}
await browser.close();
