export const sameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

/** A preset or combo answers to any case, and to hyphens for its spaces. */
export const entryNamed = <Entry extends { name: string }>(all: Entry[], name: string) =>
  all.find((entry) => sameName(entry.name, name)) ??
  all.find((entry) => sameName(entry.name.replaceAll(" ", "-"), name));
