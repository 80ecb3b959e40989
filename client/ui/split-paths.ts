/** A comma inside a glob's braces separates nothing. */
export const splitPaths = (text: string) =>
  text
    .split(/\n|,(?![^{}]*\})/)
    .map((path) => path.trim())
    .filter(Boolean);
