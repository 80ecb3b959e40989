import fc from "fast-check";
import { expect, test } from "vitest";
import { itemAddress } from "../../shared/forge.ts";
import { PUBLIC_SITES, parseRemote, pathOn, siteAt, usualApi } from "./addresses.ts";
import { loginOfVariables } from "./logins.ts";

const SITES = [...PUBLIC_SITES, siteAt("gitlab", "https://code.example:8443/git")];

test.each([
  ["git@github.com:acme/shop.git", "acme/shop"],
  ["github.com:/acme/shop.js", "acme/shop.js"],
  ["ssh://git@ssh.github.com:443/acme/shop.git", "acme/shop"],
  ["https://me:secret@www.GitHub.com/acme/shop.git/", "acme/shop"],
  ["git+ssh://git@GitLab.com/acme/web/shop", "acme/web/shop"],
  ["https://code.example:8443/git/acme/web/shop.git", "acme/web/shop"],
  ["ssh://git@code.example:2222/git/shop.git", "git/shop"],
  ["https://code.example/git/acme/shop", undefined],
  ["https://code.example:8443/gitea/acme/shop", undefined],
  ["https://github.com.example/acme/shop", undefined],
  ["https://github.com@other.example/acme/shop", undefined],
  ["https://github.com/acme", undefined],
  ["/srv/github.com:acme/shop", undefined],
  ["file:///srv/shop.git", undefined],
])("the remote %s is %s", (remote, path) => {
  const address = parseRemote(remote);
  expect(SITES.flatMap((site) => (address && pathOn(site, address)) ?? [])).toEqual(path ? [path] : []);
});

test.each([
  [
    "https://github.com/acme/shop/issues/12#issuecomment-3",
    { type: "issue", kind: "github", path: "acme/shop", number: 12 },
  ],
  [
    " https://github.com/acme/issues/pull/7/files?w=1\n",
    { type: "pull", kind: "github", path: "acme/issues", number: 7 },
  ],
  [
    "https://gitlab.com/acme/web/shop/-/work_items/4/",
    { type: "issue", kind: "gitlab", path: "acme/web/shop" },
  ],
  [
    "http://code.example:81/git/a/b/-/merge_requests/9/diffs",
    { type: "pull", origin: "http://code.example:81", path: "git/a/b" },
  ],
])("%j is read", (text, item) => expect(itemAddress(text)).toMatchObject(item));

test("other text names no issue", () => {
  for (const text of [
    "https://github.com/a/b/issues",
    "See https://github.com/a/b/issues/1",
    "ftp://x/a/b/issues/1",
  ])
    expect(itemAddress(text)).toBeUndefined();
});

test("each forge's API is in its usual place", () => {
  expect(PUBLIC_SITES.map(({ api }) => api)).toEqual(["https://api.github.com", "https://gitlab.com/api/v4"]);
  expect(usualApi("github", "https://acme.ghe.com")).toBe("https://api.acme.ghe.com");
  expect(usualApi("github", "https://code.example")).toBe("https://code.example/api/v3");
});

test("a variable's token is for one host", () => {
  const tokens = { GITHUB_TOKEN: "cloud", GH_ENTERPRISE_TOKEN: "server", GITLAB_TOKEN: "lab" };
  const sites = [
    ...PUBLIC_SITES,
    siteAt("github", "https://hub.example"),
    siteAt("gitlab", "https://lab.example"),
  ];
  const found = (hosts: object) =>
    sites.map((site) => loginOfVariables({ ...tokens, ...hosts }, site)?.token);
  expect(found({})).toEqual(["cloud", "lab", undefined, undefined]);
  expect(found({ GH_HOST: "hub.example", GITLAB_HOST: "https://lab.example/" })).toEqual([
    "cloud",
    undefined,
    "server",
    "lab",
  ]);
  expect(found({ GH_HOST: "acme.ghe.com", GITLAB_HOST: "not a host" })).toEqual([
    undefined,
    undefined,
    undefined,
    undefined,
  ]);
});

test("every spelling of a remote gives its repository, and only on its own site", () => {
  const name = fc.stringMatching(/^\w[\w.-]{0,8}$/).filter((text) => !text.endsWith(".git"));
  const start = fc.constantFrom(
    "git@HOST:",
    "HOST:/",
    "ssh://git@HOST:2222/",
    "git://HOST/",
    "https://HOST/",
    "https://me:a%40b@HOST:443/",
    "https://github.com@HOST/",
  );
  const end = fc.constantFrom("", ".git", "/", ".git/", ".git\n");
  const host = fc.constantFrom("gitlab.com", "GitLab.com", "gitlab.com.example", "my-gitlab.com");
  fc.assert(
    fc.property(start, host, fc.array(name, { minLength: 2, maxLength: 4 }), end, (from, at, names, to) => {
      const path = names.join("/");
      const address = parseRemote(from.replace("HOST", at) + path + to);
      const isThere = at.toLowerCase() === "gitlab.com";
      expect(PUBLIC_SITES.map((site) => pathOn(site, address))).toEqual([
        undefined,
        isThere ? path : undefined,
      ]);
    }),
    { seed: 1 },
  );
  expect(parseRemote(`https://gitlab.com/a${"/".repeat(2 ** 20)}b/`).path.at(-1)).toBe("b");
});
