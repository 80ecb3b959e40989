import { type Mapping, textOf, valueAt } from "./documents.ts";

const TOKEN = /'(?:[^']|'')*'|[\w.-]+|[=!]=|&&|\|\||\S/g;
const LITERALS: Mapping = { true: true, false: false, null: null };
// In these, a name that is not there is known to be empty.
const WHOLE_CONTEXTS = ["matrix", "inputs"];

const folded = (value: unknown) => String(value ?? "").toLowerCase();

/** GitHub compares two types as numbers, so an absent value equals `false`. An input that was filled in is text here. */
const areEqual = (one: unknown, other: unknown) =>
  folded(one) === folded(other) || (typeof one !== typeof other && Number(one) === Number(other));

const FUNCTIONS = new Map<string, (one: unknown, other: unknown) => unknown>([
  ["always", () => true],
  ["success", () => true],
  ["failure", () => false],
  ["cancelled", () => false],
  ["contains", (one, other) => folded(one).includes(folded(other))],
  ["startswith", (one, other) => folded(one).startsWith(folded(other))],
  ["endswith", (one, other) => folded(one).endsWith(folded(other))],
]);

/** A GitHub Actions expression. Undefined stands for what only a real run could know. */
export function evaluate(expression: string, contexts: Mapping): unknown {
  const tokens = (expression.match(TOKEN) ?? []).toReversed();
  const take = (token: string) => tokens.at(-1) === token && tokens.pop() !== undefined;

  function call(name: string) {
    const args: unknown[] = [];
    while (tokens.length > 0 && !take(")")) if (!take(",")) args.push(either());
    return args.includes(undefined) ? undefined : FUNCTIONS.get(name.toLowerCase())?.(args[0], args[1]);
  }

  function operand(): unknown {
    const token = tokens.pop() ?? "";
    if (token === "!") return [operand()].map((value) => (value === undefined ? undefined : !value))[0];
    if (token === "(") {
      const value = either();
      return take(")") ? value : undefined;
    }
    if (token.startsWith("'")) return token.slice(1, -1).replaceAll("''", "'");
    if (/^-?\d/.test(token)) return Number(token);
    if (Object.hasOwn(LITERALS, token)) return LITERALS[token];
    if (take("(")) return call(token);
    const path = token.split(".");
    const [context = ""] = path;
    const isWhole = WHOLE_CONTEXTS.includes(context) && contexts[context] !== undefined;
    return valueAt(contexts, ...path) ?? (isWhole ? null : undefined);
  }

  function comparison() {
    const left = operand();
    const wantsSame = take("==");
    if (!wantsSame && !take("!=")) return left;
    const right = operand();
    return left === undefined || right === undefined ? undefined : areEqual(left, right) === wantsSame;
  }

  function both() {
    let left = comparison();
    while (take("&&")) {
      const right = comparison();
      left = left === undefined ? (right || right === undefined ? undefined : false) : left && right;
    }
    return left;
  }

  function either(): unknown {
    let left = both();
    while (take("||")) {
      const right = both();
      left = left === undefined ? undefined : left || right;
    }
    return left;
  }

  const value = either();
  return tokens.length === 0 ? value : undefined;
}

// One that never closes takes the rest, which is then not searched again for each later one.
const PLACEHOLDER = /\$\{\{(?:(.*?)\}\}|.*)/gs;

/** What cannot be known stays as it is written. */
export const filled = (text: string, contexts: Mapping) =>
  text.replace(PLACEHOLDER, (written, expression?: string) => {
    const value = expression === undefined ? undefined : evaluate(expression, contexts);
    return value === null ? "" : (textOf(value) ?? written);
  });

/** The value of a field such as `if`, which may be written with or without the braces. */
export const condition = (field: unknown, contexts: Mapping) =>
  typeof field === "string" ? evaluate(field.replace(PLACEHOLDER, "($1)"), contexts) : field;
