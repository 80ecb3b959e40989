import picomatch from "picomatch";

/** A path as written always matches itself, though it may hold brackets that a glob would read. */
export function matcherOf(written: string) {
  const path = written.replaceAll("\\", "/").replace(/^(\.?\/)+|\/+$/g, "");
  if (path === "" || path === ".") return () => true;
  const fits = picomatch([path, `${path}/**`], { dot: true, nonegate: true, literalBrackets: true });
  return (file: string) => file === path || file.startsWith(`${path}/`) || fits(file);
}

/** The last entry that fits a file decides. A list that begins by leaving out starts from every file. */
export function touches(paths: string[], files: string[]) {
  const rules = paths.map((path) => ({
    counts: !path.startsWith("!"),
    fits: matcherOf(path.replace(/^!/, "")),
  }));
  const otherwise = rules[0]?.counts === false;
  return files.some((file) => rules.findLast(({ fits }) => fits(file))?.counts ?? otherwise);
}
