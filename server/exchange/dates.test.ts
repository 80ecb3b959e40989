import fc from "fast-check";
import { expect, test } from "vitest";
import { dateOrderOf, readDate } from "./dates.ts";

const MINUTE_MS = 60_000;
const minutes = fc.integer({ min: Date.UTC(2000, 0) / MINUTE_MS, max: Date.UTC(2060, 0) / MINUTE_MS });
const LOCALES = { "en-US": "month-first", "en-GB": "day-first", de: "month-first", ja: "day-first" };

test("a moment is read back from the ways in which programs and countries write it", () => {
  const formats = Object.entries(LOCALES).map(([locale, order]) => {
    const { format } = new Intl.DateTimeFormat(locale, {
      dateStyle: "short",
      timeStyle: "short",
      timeZone: "UTC",
    });
    return [format, order];
  });
  fc.assert(
    fc.property(minutes, (minute) => {
      const at = minute * MINUTE_MS;
      const date = new Date(at);
      const inZone = new Date(at - 210 * MINUTE_MS).toISOString().replace("Z", "-03:30");
      const serial = String((at - Date.UTC(1899, 11, 30)) / (24 * 60 * MINUTE_MS));
      for (const text of [date.toISOString(), inZone, serial]) expect(readDate(text)?.at, text).toBe(at);
      for (const [format, order] of formats) expect(readDate(format(date), order)?.at, format(date)).toBe(at);
    }),
    { seed: 1 },
  );
});

test.for([" ", ","])("a megabyte of %j after a date makes it none", (piece) => {
  const text = `25/01/2026 1:00${piece.repeat(2 ** 20)}x\ny`;
  expect(readDate(text)).toBeUndefined();
  expect(dateOrderOf([{ text: text.replace(" 1:00", ""), row: 1 }])).toBe("day-first");
});
