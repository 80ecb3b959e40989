export type DiffLine = { kind: "added" | "removed" | "hunk" | "same"; text: string };
export type FileDiff = { path: string; added: number; removed: number; lines: DiffLine[] };

const KINDS: Record<string, DiffLine["kind"]> = { "+": "added", "-": "removed", "@": "hunk" };
const RENAMED = "rename to ";
const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/** Git writes a name that holds a quote, a backslash or a control as a string of C. */
function unquoted(name: string) {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_escape, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}

function fileOf(part: string): FileDiff {
  const [title = "", ...rest] = part.replace(/\n$/, "").split("\n");
  const firstHunk = rest.findIndex((line) => line.startsWith("@@"));
  const head = firstHunk < 0 ? rest : rest.slice(0, firstHunk);
  const notes = head.filter((line) => !/^(index|---|\+\+\+) /.test(line));
  const lines: DiffLine[] = [
    ...notes.map((text) => ({ kind: "hunk" as const, text })),
    ...rest.slice(head.length).map((text) => ({ kind: KINDS[text.charAt(0)] ?? "same", text })),
  ];
  const count = (wanted: DiffLine["kind"]) => lines.filter(({ kind }) => kind === wanted).length;
  const renamed = head.find((line) => line.startsWith(RENAMED))?.slice(RENAMED.length);
  // A name may hold " b/", but the title has it twice unless the file was renamed.
  const path = renamed ? unquoted(renamed) : unquoted(title.slice((title.length + 1) / 2)).slice("b/".length);
  return { path, added: count("added"), removed: count("removed"), lines };
}

/** Git's diff, file by file. A file's own lines all have a sign in front, so none can pass for a heading. */
export const filesOf = (diff: string) => `\n${diff}`.split("\ndiff --git ").slice(1).map(fileOf);
