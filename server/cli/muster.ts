#!/usr/bin/env node
// Nothing is imported before this check, so that an old Node gets a sentence and not a syntax error.
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`muster: Node ${process.versions.node} is too old. Install Node 20.19 or newer.`);
  process.exit(1);
}

void import("./code-cache.ts").then(({ requireCached }) => requireCached("./main.js"));
