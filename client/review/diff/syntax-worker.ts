import { createHighlighterCore, type GrammarState } from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";
import dark from "shiki/themes/github-dark-default.mjs";
import light from "shiki/themes/github-light-high-contrast.mjs";
import { grammarFor } from "./grammars.ts";
import type { Colors } from "./pieces.ts";

/** `follows` names the block that ends where this one starts. */
export type Block = { id: string; follows: string; path: string; lines: string[] };

const MAX_COLORED_CHARS = 1000;
const MAX_STATES = 2000;
// Text of this colour needs no element of its own.
const PLAIN = `light-dark(${light.colors?.["editor.foreground"]}, ${dark.colors?.["editor.foreground"]})`;

// The other engine is WebAssembly, which the CSP does not allow.
const engine = createJavaScriptRegexEngine({ forgiving: true });
const loading = createHighlighterCore({ engine, themes: [light, dark] });
/** How each block ended, such as inside a comment. */
const states = new Map<string, GrammarState | undefined>();

async function color({ id, follows, path, lines }: Block): Promise<Colors[]> {
  const grammar = grammarFor(path);
  if (!grammar) return [];
  const highlighter = await loading;
  if (!highlighter.getLoadedLanguages().includes(grammar.name))
    await highlighter.loadLanguage(grammar.load());
  const { tokens, grammarState } = highlighter.codeToTokens(lines.join("\n"), {
    lang: grammar.name,
    themes: { light, dark },
    defaultColor: "light-dark()",
    grammarState: states.get(follows),
    tokenizeMaxLineLength: MAX_COLORED_CHARS,
    // A limit counts the time to compile the grammar, and a line that is cut off spoils those after it.
    tokenizeTimeLimit: 0,
  });
  if (states.size >= MAX_STATES) states.clear();
  states.set(id, grammarState);
  return tokens.map((line) => {
    let end = 0;
    return line.map(({ content, htmlStyle }) => {
      end += content.length;
      return { end, color: htmlStyle?.color?.toLowerCase() === PLAIN ? undefined : htmlStyle?.color };
    });
  });
}

// Without its grammar, as when the server is away, a block stays plain.
addEventListener("message", async ({ data }) => postMessage(await color(data).catch(() => [])));
