import { expect, test } from "vitest";
import { checkFlat, type Weight } from "./memory.ts";

function checkRise(figure: Weight["figure"], perRound: number) {
  const rounds = Array.from({ length: 100 }, (_, at) => [{ of: "wall", figure, value: at * perRound }]);
  return () => checkFlat(rounds, () => {});
}

test("a page may gain its new rows, and no more", () => {
  expect(checkRise("page heap MB", 0.02)).not.toThrow();
  expect(checkRise("page heap MB", 0.2)).toThrow("Memory is not flat: wall page heap MB");
  expect(checkRise("listeners", 10)).toThrow("Memory is not flat: wall listeners");
});
