import assert from "node:assert/strict";
import { test } from "node:test";
import { billFor } from "../src/bill.js";
import { addItem } from "../src/cart.js";

test("a small order pays for shipping", () => {
  assert.equal(billFor(addItem([], "Mug", 1250, 2)).total, 2995);
});

test("shipping is free from $50", () => {
  assert.equal(billFor(addItem([], "Mug", 1250, 4)).total, 5000);
});
