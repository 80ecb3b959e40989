import { mkdtempSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { removeFolder } from "../../fixtures/files.ts";
import { listenOnLoopback } from "../../fixtures/ports.ts";
import type { Setting } from "../contenders/contender.ts";
import type { Viewer } from "./measure.ts";

export const PEER = "diff2html@3.8.24";

const PAGE = `<!doctype html><link rel="stylesheet" href="/style"><div id="diff"></div><script src="/script"></script>
<script type="module">
  const patch = await (await fetch("/patch")).text();
  new Diff2HtmlUI(document.querySelector("#diff"), patch, { drawFileList: false }).draw();
</script>`;

/** Installs the peer outside the checkout. It is given a finished patch, so git's time does not count against it. */
export async function servePeer(defer: Setting["defer"], patch: () => string): Promise<Viewer> {
  const folder = mkdtempSync(join(tmpdir(), "muster-bench-"));
  defer(() => removeFolder(folder));
  await execa("npm", ["install", "--prefix", folder, "--ignore-scripts", "--no-audit", PEER]);
  const bundle = (path: string) => readFileSync(join(folder, "node_modules/diff2html/bundles", path));
  const server = createServer(({ url }, response) => {
    if (url === "/style") response.setHeader("content-type", "text/css").end(bundle("css/diff2html.min.css"));
    else if (url === "/script") response.end(bundle("js/diff2html-ui-slim.min.js"));
    else if (url === "/patch") response.end(patch());
    else response.setHeader("content-type", "text/html; charset=utf-8").end(PAGE);
  });
  defer(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${await listenOnLoopback(server)}`,
    line: ".d2h-code-line-ctn",
    scroller: "html",
  };
}
