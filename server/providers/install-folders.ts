import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";

const IN_HOME = [
  ".npm-global/bin",
  ".volta/bin",
  ".bun/bin",
  ".linuxbrew/bin",
  ".asdf/shims",
  ".local/share/mise/shims",
  ".local/share/pnpm",
  "Library/pnpm",
];
const ON_THE_MACHINE = ["/opt/homebrew/bin", "/home/linuxbrew/.linuxbrew/bin", "/usr/local/bin"];

/** Each Node that nvm has installed: its default first, then the newest. */
async function nvmFolders(nvm: string) {
  const installed = join(nvm, "versions/node");
  const versions = await readdir(installed).catch((): string[] => []);
  const alias = await readFile(join(nvm, "alias/default"), "utf8").catch(() => "");
  const isDefault = (version: string) => `${version}.`.startsWith(`v${alias.trim().replace(/^v/, "")}.`);
  return versions
    .sort(
      (a, b) => Number(isDefault(b)) - Number(isDefault(a)) || b.localeCompare(a, "en", { numeric: true }),
    )
    .map((version) => join(installed, version, "bin"));
}

/** Where installers put programs, for when no shell profile says so. */
export async function installFolders({ HOME, NVM_DIR, HOMEBREW_PREFIX }: NodeJS.ProcessEnv) {
  const { homedir } = userInfo();
  const home = HOME || homedir;
  const found = [
    ...(await nvmFolders(NVM_DIR || join(home, ".nvm"))),
    ...IN_HOME.map((folder) => join(home, folder)),
    ...(HOMEBREW_PREFIX ? [join(HOMEBREW_PREFIX, "bin")] : []),
    // Whoever sets another HOME has set Muster apart from what the account has installed.
    ...(home === homedir ? [...ON_THE_MACHINE, dirname(process.execPath)] : []),
  ];
  // An installer may make this one while Muster runs.
  return [join(home, ".local/bin"), ...found.filter((folder) => existsSync(folder))];
}
