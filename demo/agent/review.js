import { CHANGES } from "./changes.js";
import { say } from "./screen.js";
import { contentOf, isMade, make, read, run, runTests } from "./tools.js";

/** @typedef {import("./changes.js").Change} Change */

/** @param {string} file @param {string} text */
const placeOf = (file, text) => ({ file, line: contentOf(file).split(text)[0]?.split("\n").length });

/** In a copy that is thrown away. @param {Change} change */
async function mutate({ fault, test }) {
  await say("Would the tests notice a fault? I put one into my copy.");
  const place = placeOf(fault.file, fault.from);
  await make(fault);
  const survived = await runTests(test.file);
  await say(survived ? "They miss it." : "They catch it.");
  return { ...place, change: `${fault.from} became ${fault.to}`, outcome: survived ? "survived" : "killed" };
}

/** @param {Change} change */
async function takeNotes({ note }) {
  if (!note) return [];
  await say(`A note, and no blocker: ${note.title}.`, "yellow");
  const { file, at, title, detail } = note;
  return [{ severity: "note", ...placeOf(file, at), title, detail }];
}

/** The change whose test is the newest file in the tree, committed or not. */
async function changeHere() {
  const { output: uncommitted } = await run("git", ["status", "--short"]);
  const { output: committed } = await run("git", ["log", "--name-only", "--format="]);
  const files = `${uncommitted}\n${committed}`;
  return Object.values(CHANGES)
    .filter(({ test }) => isMade(test))
    .sort((a, b) => files.indexOf(a.test.file) - files.indexOf(b.test.file))[0];
}

/** @param {boolean} putsInFaults */
export async function review(putsInFaults) {
  const change = await changeHere();
  if (!change) throw new Error("I can review only the changes that my own script makes.");
  for (const file of new Set([change.test, ...change.edits].map(({ file }) => file))) await read(file);
  const data = putsInFaults
    ? { findings: [], mutations: [await mutate(change)] }
    : { findings: await takeNotes(change) };
  await say("I approve.", "green");
  return { summary: "Approved, by a script.", data: { verdict: "approve", ...data } };
}
