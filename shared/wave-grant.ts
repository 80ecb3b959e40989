/** What a row's authorization lets Muster do with its work. A pull request takes a commit and a push. */
export type Grant = "none" | "commit" | "pull";

export function grantOf(authorization = ""): Grant {
  if (/^you may commit and open a pull request\.?$/i.test(authorization)) return "pull";
  return /^you may commit\.?$/i.test(authorization) ? "commit" : "none";
}
