export const LINES = 50_000;
/** A word that is on the first screen. */
export const FIRST_WORD = "order0";

const line = (number: number, rate: string) =>
  [
    `export function order${number}(cart: Cart, user: User) {`,
    `  const total = sum(cart.items, "price") * ${rate}; // order ${number}`,
    `  if (total > user.limit) throw new Error("Over the limit of ${number}");`,
    "}",
  ][number % 4];

/** Every fourth line is replaced, so that each 4 lines of a file make 5 of its diff. */
export function filesOf(count: number, rate: string) {
  const each = (LINES * 0.8) / count;
  const name = (file: number) =>
    `src/part${String(Math.floor(file / 25)).padStart(2, "0")}/file${String(file).padStart(4, "0")}.ts`;
  const text = (file: number) =>
    Array.from({ length: each }, (_, at) => `${line(file * each + at, rate)}\n`).join("");
  return Object.fromEntries(Array.from({ length: count }, (_, file) => [name(file), text(file)]));
}
