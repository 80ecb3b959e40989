import fc from "fast-check";
import { expect, test } from "vitest";
import { asList, listIn } from "../incoming.ts";
import { joinNames, namesIn, readTable, writeTable } from "./csv-table.ts";

const unit = fc.constantFrom(..."a é🚀\"',;|\t\r\n=-@*", "\r\n", "1. ", "Title", "sep=");
const cell = fc.string({ unit });
const name = cell.map((text) => text.trim()).filter(Boolean);

test("a table that is written is read back cell for cell", () => {
  const rows = fc.array(fc.tuple(name, cell), { maxLength: 4 });
  fc.assert(
    fc.property(rows, (written) => {
      const table = readTable(writeTable([["Title", "Description"], ...written]).slice(1), "a.csv", {});
      expect(table.rows.map(({ cells }) => cells)).toEqual(written);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("names and list entries come back from the one cell that holds them", () => {
  fc.assert(
    fc.property(fc.array(name), (names) => {
      expect(namesIn(joinNames(names))).toEqual(names);
      expect(listIn(asList(names))).toEqual(names);
    }),
    { seed: 1 },
  );
});

test("names are found around a megabyte of empty lines", () => {
  expect(namesIn(`a${"\n".repeat(2 ** 20)}b`)).toEqual(["a", "b"]);
});
