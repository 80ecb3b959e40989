import fc from "fast-check";
import { expect, test } from "vitest";
import { quotedSpans } from "./quoted.ts";

const own = fc.constantFrom("Yes.", "It fails 🚀\nif a > b.", "These are the steps:", "From: the start\n");
const attribution = fc.constantFrom(
  "",
  "On 5 Jan 2026, Support wrote:\n",
  "Am 5. Januar 2026 schrieb Support:\n\n",
  "On Mon, 5 Jan 2026 at 10:00, Support\n<support@example.com> wrote:\n",
);
const lines = fc.array(fc.constantFrom("> Why?", ">", "> > Support wrote:", ">é"), { minLength: 1 });
const quotation = fc.tuple(attribution, lines).map(([above, quoted]) => above + quoted.join("\n"));
const earlierMail = fc.constantFrom([], ["From: Support\nSent: Monday\n\nHello\n> Why?"]);

test("in a reply between quotations, exactly the quotations are marked", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(quotation, own)), own, earlierMail, (turns, opening, below) => {
      const text = [opening, ...turns.flat(), ...below].join("\n");
      const marked = quotedSpans(text, "mail").map(({ start, end }) => text.slice(start, end));
      expect(marked).toEqual([...turns.map(([quoted]) => quoted), ...below]);
    }),
    { seed: 1 },
  );
});
