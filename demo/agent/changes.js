// The script: what the agent does for each sample ticket, by its title.

/** @typedef {import("./tools.js").Edit} Edit */
/**
 * @typedef {object} Change
 * @property {string[]} reads
 * @property {string} plan
 * @property {{ text: string, answers: { label: string, decision: string, edits: Edit[] }[] }} [question]
 * @property {Edit} test
 * @property {Edit[]} edits
 * @property {string} summary
 * @property {{ test: string, cause: string, edit: Edit, summary: string }} [slip] What it breaks, for a fixer to mend.
 * @property {Required<Edit>} fault What a reviewer puts in, to try the test.
 * @property {{ file: string, at: string, title: string, detail: string }} [note] What a reviewer remarks on.
 */

export const FIRST_TICKET = "Add discount codes";
export const FOLLOW_UP = "Accept a code in small letters";

/** @param {string} name @param {string} imports @param {string} body @returns {Edit} */
const testFile = (name, imports, body) => ({
  file: `test/${name}.test.js`,
  to: `import assert from "node:assert/strict";\nimport { test } from "node:test";\n${imports}\n\n${body}\n`,
});

const DISCOUNT_LINE = `lines.push(\`Discount -\${formatMoney(bill.discount)}\`);`;

/** @type {Change} */
const discounts = {
  reads: ["src/bill.js", "src/shipping.js"],
  plan: "The discount goes into the bill, between the subtotal and shipping.",
  question: {
    text: "If a discount takes an order under $50, does it still ship for free?",
    answers: [
      {
        label: "No, go by what they pay",
        decision: "Free shipping goes by the price after a discount",
        edits: [
          {
            file: "src/bill.js",
            from: "  const shipping = shippingFor(subtotal);",
            to: "  const shipping = shippingFor(subtotal - discount);",
          },
        ],
      },
      {
        label: "Yes, go by the full price",
        decision: "Free shipping goes by the price before a discount",
        edits: [],
      },
    ],
  },
  test: testFile(
    "discounts",
    'import { billFor } from "../src/bill.js";',
    `const cart = [{ name: "Teapot", price: 1999, quantity: 1 }];

test("WELCOME10 takes 10% off", () => {
  assert.equal(billFor(cart, "WELCOME10").discount, 200);
});

test("an unknown code is refused", () => {
  assert.throws(() => billFor(cart, "FREE"), /Unknown code/);
});`,
  ),
  edits: [
    {
      file: "src/discounts.js",
      to: `const PERCENT_OFF = new Map([["WELCOME10", 10]]);

export function discountOn(amount, code) {
  if (code === undefined) return 0;
  if (!PERCENT_OFF.has(code)) throw new Error(\`Unknown code: \${code}\`);
  return Math.round((amount * PERCENT_OFF.get(code)) / 100);
}
`,
    },
    {
      file: "src/bill.js",
      from: `import { shippingFor } from "./shipping.js";

export function billFor(cart) {
  const subtotal = subtotalOf(cart);
  const shipping = shippingFor(subtotal);
  return { subtotal, shipping, total: subtotal + shipping };`,
      to: `import { discountOn } from "./discounts.js";
import { shippingFor } from "./shipping.js";

export function billFor(cart, code) {
  const subtotal = subtotalOf(cart);
  const discount = discountOn(subtotal, code);
  const shipping = shippingFor(subtotal);
  return { subtotal, discount, shipping, total: subtotal - discount + shipping };`,
    },
    {
      file: "src/receipt.js",
      from: `  lines.push(\`Shipping \${formatMoney(bill.shipping)}\`);`,
      to: `  ${DISCOUNT_LINE}\n  lines.push(\`Shipping \${formatMoney(bill.shipping)}\`);`,
    },
  ],
  summary: "A bill takes a discount code, and refuses an unknown one.",
  slip: {
    test: "test/receipt.test.js",
    cause: "Every receipt now has a Discount line, even with no code.",
    edit: {
      file: "src/receipt.js",
      from: `  ${DISCOUNT_LINE}`,
      to: `  if (bill.discount > 0) ${DISCOUNT_LINE}`,
    },
    summary: "The receipt shows the discount only if there is one.",
  },
  fault: { file: "src/discounts.js", from: "Math.round", to: "Math.floor" },
  note: {
    file: "src/discounts.js",
    at: "PERCENT_OFF.has",
    title: "Codes must be typed in capitals",
    detail: 'A customer who types "welcome10" is told that the code is unknown.',
  },
};

/** @type {Change} */
const cents = {
  reads: ["src/receipt.js", "src/money.js"],
  plan: "formatMoney prints the cents as a plain number, so 5 cents loses its zero.",
  test: testFile(
    "money",
    'import { formatMoney } from "../src/money.js";',
    `test("cents always have two digits", () => {
  assert.equal(formatMoney(1205), "$12.05");
  assert.equal(formatMoney(300), "$3.00");
});`,
  ),
  edits: [
    {
      file: "src/money.js",
      from: "  const cents = amount % 100;",
      to: '  const cents = String(amount % 100).padStart(2, "0");',
    },
  ],
  summary: "Cents are padded to two digits.",
  fault: { file: "src/money.js", from: "padStart", to: "padEnd" },
};

/** @type {Change} */
const quantity = {
  reads: ["src/cart.js"],
  plan: "addItem takes any number, so a negative one lowers the bill.",
  test: testFile(
    "cart",
    'import { addItem } from "../src/cart.js";',
    `test("a quantity below one is refused", () => {
  assert.throws(() => addItem([], "Mug", 1250, 0), RangeError);
});`,
  ),
  edits: [
    {
      file: "src/cart.js",
      from: "  // TODO: Refuse a quantity below one",
      to: '  if (quantity < 1) throw new RangeError("Order at least one.");',
    },
  ],
  summary: "addItem throws for a quantity below one.",
  fault: { file: "src/cart.js", from: "quantity < 1", to: "quantity < 0" },
};

/** @type {Change} */
const emptyCart = {
  reads: ["src/shipping.js"],
  plan: "Nothing is under $50 too, so an empty cart pays the flat rate.",
  test: testFile(
    "shipping",
    'import { billFor } from "../src/bill.js";',
    `test("an empty cart costs nothing", () => {
  assert.equal(billFor([]).total, 0);
});`,
  ),
  edits: [
    {
      file: "src/shipping.js",
      from: "  // TODO: Charge no shipping on an empty cart",
      to: "  if (amount === 0) return 0;",
    },
  ],
  summary: "An empty cart pays no shipping.",
  fault: { file: "src/shipping.js", from: "amount === 0", to: "amount < 0" },
};

/** @type {Change} */
const smallLetters = {
  reads: ["src/discounts.js"],
  plan: "The codes are kept in capitals, so I turn what was typed into capitals too.",
  test: testFile(
    "codes",
    'import { discountOn } from "../src/discounts.js";',
    `test("welcome10 works too", () => {
  assert.equal(discountOn(1000, "welcome10"), 100);
});`,
  ),
  edits: [
    {
      file: "src/discounts.js",
      from: `export function discountOn(amount, code) {
  if (code === undefined) return 0;`,
      to: `export function discountOn(amount, typed) {
  if (typed === undefined) return 0;
  const code = typed.toUpperCase();`,
    },
  ],
  summary: "A code may be typed in small letters.",
  fault: { file: "src/discounts.js", from: "toUpperCase", to: "trim" },
};

/** @type {Record<string, Change>} */
export const CHANGES = {
  [FIRST_TICKET]: discounts,
  [FOLLOW_UP]: smallLetters,
  "Fix $12.05 printing as $12.5": cents,
  "Refuse a quantity below one": quantity,
  "Charge no shipping on an empty cart": emptyCart,
};
