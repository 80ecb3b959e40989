import { asProse, JOINER, withoutClosing, withoutMentions } from "../../review/outgoing.ts";

// What comes before the number or name in #12, !12, %"v2", ~bug, &3, $4, @.name, GH-12 and a tracker's SHOP-12.
const REFERENCE = /[#!%~&$](?=[\w"#])|@(?=\.)|\b(?:[gG][hH]|[A-Z][A-Z\d_]{1,30})-(?=\d)/g;

// A forge leaves a note on the issue or the commit that these name.
const ADDRESS = /(?:https?:\/\/|www\.)[^\s`|<>]*[^\s`|<>.,;:!?)]/gi;
const COMMIT = /\b(?=\d{0,39}[a-f])[\da-f]{7,40}\b/gi;
const CODE_OR_LINKED = new RegExp(`(\`[^\`|<]+\`|${ADDRESS.source}|(?<!-)${COMMIT.source}(?!-))`, "i");

// From four spaces on, Markdown would show the escapes.
const DEEP_INDENT = /^(?: {4}| {0,3}\t)[ \t]*/;
const NO_BREAK_SPACE = "\u00a0";

const withoutReferences = (text: string) =>
  text.replace(REFERENCE, `$&${JOINER}`).replace(COMMIT, (sha) => sha.replace(/.{6}(?=.)/g, `$&${JOINER}`));

/** A title is not Markdown, so it takes no escapes, but a forge reads mentions and references in it. */
export const inertTitle = (title: string) =>
  withoutReferences(withoutMentions(withoutClosing(title)))
    .replace(ADDRESS, (address) => address.replace(/[/.]/g, `$&${JOINER}`))
    .replace(/^\//, `${JOINER}/`);

/** Addresses and commits become code, where they link nothing and can still be copied. */
function inertLine(line: string) {
  const asCodeSpan = (part: string) => (part.startsWith("`") ? part : `\`${part}\``);
  return withoutClosing(line.trimEnd())
    .split(CODE_OR_LINKED)
    .map((part, at) => (at % 2 ? asCodeSpan(part) : asProse(withoutReferences(part))))
    .join("")
    .replace(DEEP_INDENT, (indent) => indent.replaceAll("\t", "    ").replaceAll(" ", NO_BREAK_SPACE))
    .replace(/^\s+(?=\/)/, `$&${JOINER}`)
    .replace(/^ *(?=#|[-=][-= ]*$)/, "$&\\");
}

/** Markdown that reads as the text does, and does nothing. GitLab joins lines that do not end in two spaces. */
export const inertText = (text: string) =>
  text
    .split("\n")
    .map(inertLine)
    .join("\n")
    .replace(/(?<=[^\n])\n(?=[^\n])/g, "  \n");
