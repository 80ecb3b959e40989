import assert from "node:assert/strict";
import { test } from "node:test";
import { billFor } from "../src/bill.js";
import { addItem } from "../src/cart.js";
import { receiptFor } from "../src/receipt.js";

test("a plain receipt has three lines", () => {
  const receipt = receiptFor(billFor(addItem([], "Mug", 1250)));
  assert.deepEqual(receipt, ["Subtotal $12.50", "Shipping $4.95", "Total $17.45"]);
});
