import * as v from "valibot";
import { exactWebAddress } from "./web-address.ts";

export const ForgeKind = v.picklist(["github", "gitlab"]);
export type ForgeKind = v.InferOutput<typeof ForgeKind>;

export const FORGE_NAMES: Record<ForgeKind, string> = { github: "GitHub", gitlab: "GitLab" };

const withScheme = (text: string) => (text.includes("://") ? text : `https://${text}`);

/** Where a forge or its API is, with any path prefix and no last slash. A bare host name means https. */
export const SiteAddress = v.pipe(
  v.string(),
  v.trim(),
  v.transform(withScheme),
  v.check((text) => {
    const url = exactWebAddress(text);
    return url !== undefined && !url.username && !url.password;
  }, "give an address such as https://git.example.com, with no user or password"),
  v.transform((text) => {
    const { origin, pathname } = new URL(text);
    return origin + pathname.replace(/\/+$/, "");
  }),
);

export const ForgeLogin = v.object({
  url: SiteAddress,
  kind: v.optional(ForgeKind),
  api: v.optional(SiteAddress),
  /** The host in its SSH remotes, where that is another. */
  sshHost: v.optional(
    v.pipe(v.string(), v.trim(), v.toLowerCase(), v.regex(/^\w[\w.-]*$/, "give a host name")),
  ),
  // Each message is fixed, since the usual ones quote the value.
  token: v.optional(
    v.pipe(v.string("it is not text"), v.trim(), v.regex(/^[!-~]{1,1000}$/, "a token is one word of ASCII")),
  ),
});
export type ForgeLogin = v.InferOutput<typeof ForgeLogin>;

/** `login` says where its token comes from: "saved", a variable's name, "gh" or "glab". */
export type ListedForge = {
  url: string;
  kind: ForgeKind;
  api: string;
  sshHost?: string;
  isSaved: boolean;
  login: string | null;
};

/** `path` is the repository's, after any prefix that the forge is served under. */
export type ItemAddress = {
  type: "issue" | "pull";
  kind: ForgeKind;
  origin: string;
  path: string;
  number: number;
};

const ITEM_PATH =
  /^\/((?:[\w.-]+\/)+?[\w.-]+?)(\/-)?\/(issues|work_items|pull|merge_requests)\/([1-9]\d{0,9})(?:\/(?:files|commits|checks|changes|diffs|pipelines|designs)(?:\/.*)?|\/)?$/;

/** Reads the address of an issue, a pull request or a merge request. */
export function itemAddress(text: string): ItemAddress | undefined {
  const url = exactWebAddress(text.trim());
  const [, path, dash, section, number] = (url && ITEM_PATH.exec(url.pathname)) ?? [];
  if (!url || !path) return undefined;
  return {
    type: section === "pull" || section === "merge_requests" ? "pull" : "issue",
    kind: dash || section === "merge_requests" ? "gitlab" : "github",
    origin: url.origin,
    path,
    number: Number(number),
  };
}

export const isIssueAddress = (text: string) => itemAddress(text)?.type === "issue";

export const IssueAddress = v.pipe(
  v.string(),
  v.trim(),
  v.check(isIssueAddress, "give the address of a GitHub or GitLab issue"),
);

/** As in acme/shop#12. */
export function issueName(address: string) {
  const issue = itemAddress(address);
  return issue ? `${issue.path}#${issue.number}` : address;
}
