import { expect, test } from "vitest";
import { launchd } from "./launchd.ts";
import { systemd } from "./systemd.ts";

const launch = { argv: ["/bin/sh", 'a "b" \\ 5% $c <&>'], env: { MUSTER_HOME: "/5% $c" } };

test("a unit ends only the server, and quotes as systemd reads", () => {
  expect(systemd("muster").textOf(launch).split("\n")).toEqual(
    expect.arrayContaining([
      String.raw`ExecStart="/bin/sh" "a \"b\" \\ 5%% $$c <&>"`,
      'Environment="MUSTER_HOME=/5%% $c"',
      "KillMode=process",
      "OOMPolicy=continue",
      "Restart=on-failure",
    ]),
  );
});

test("a launchd agent ends only the server, and quotes as XML", () => {
  const text = launchd("muster", "/log").textOf(launch);
  expect(text).toContain('<string>a "b" \\ 5% $c &lt;&amp;&gt;</string>');
  expect(text).toContain("<key>AbandonProcessGroup</key><true/>");
  expect(text).toContain("<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>");
});
