import { closeSync, constants, fstatSync, openSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { closeStrays, openTerminals } from "./stray-descriptors.ts";

const open = (path: string) => openSync(path, constants.O_RDWR | constants.O_NOCTTY);

test("a PTY that a start has left open is closed, and nothing else", () => {
  const earlier = open("/dev/ptmx");
  const before = openTerminals();
  const [, own, other] = [open("/dev/ptmx"), open("/dev/ptmx"), open("/dev/null")];
  onTestFinished(() => [earlier, own, other].forEach(closeSync));

  closeStrays([...before, own]);
  expect(new Set(openTerminals())).toEqual(new Set([...before, earlier, own]));
  expect(fstatSync(other).isCharacterDevice()).toBe(true);
});
