import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { isPublicAddress, type Network, PUBLIC_NETWORK } from "./public-page.ts";
import { verifyQuotes } from "./verify-quotes.ts";

// These tests connect only to servers of their own. One loopback address stands in for the public web.
const OPEN = "127.0.0.1";
const network: Network = { allows: (address) => address === OPEN, resolve: async () => [OPEN] };
const never = new AbortController().signal;

async function serve(answer: RequestListener) {
  const requests: IncomingMessage[] = [];
  const server = createServer(answer).on("request", (request) => requests.push(request));
  await once(server.listen(0, OPEN), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { server, port, requests, url: `http://${OPEN}:${port}` };
}

const page = (body: string | Buffer, headers = {}) =>
  serve((_request, response) =>
    response.writeHead(200, { "content-type": "text/html", ...headers }).end(body),
  );

async function check(
  url: string,
  quote = "secret",
  options: Parameters<typeof verifyQuotes>[2] = { network },
) {
  const { mark, reason } = (await verifyQuotes([{ url, quote }], never, options)).data.findings[0];
  return reason ? `${mark}: ${reason}` : mark;
}

test("a quote must be in the visible text, word for word, however it is typeset", async () => {
  const { url, requests } = await page(`<title>In the title</title><script>"In a script"</script>
    <p title="In an attribute">It&rsquo;s <b>un</b>safe to say &ldquo;yes&rdquo;&nbsp;&amp;
      co&shy;operate &mdash; 1000 times&hellip;<p>You can't.<br>Cafe\u0301 10² 東京は日本の首都です。
    <!-- In a comment --><div hidden><p>Hidden away</div><i style="display: none">Styled away</i><td>Last`);
  const found = [
    `It's unsafe to say "yes" & cooperate - 1000 times...`,
    " times…\n You can’t. Café",
    "日本の首都",
    "Last",
  ];
  const absent = [
    "It's safe to say",
    "safe to say",
    "cooperate - 100",
    "You can",
    "it's unsafe",
    "Café 102",
    "It's ... to say",
    "In the title",
    "In a script",
    "In an attribute",
    "In a comment",
    "Hidden away",
    "Styled away",
    "",
    " \u200b",
    "&",
  ];
  const findings = [...found, ...absent].map((quote, at) => ({ url: `${url}#${at}`, quote, mark: "found" }));
  const { data, summary } = await verifyQuotes({ answer: "No", findings }, never, { network });

  expect(data.findings.filter(({ mark }) => mark === "found").map(({ quote }) => quote)).toEqual(found);
  expect(summary).toBe("20 quotes: 4 found, 16 not found");
  expect(data.answer).toBe("No");
  expect(requests).toHaveLength(1);
});

test.for([
  ["a packed page", gzipSync("<p>Grüße"), { "content-encoding": "gzip" }, "Grüße"],
  [
    "a charset in the header",
    Buffer.from("Grüße", "latin1"),
    { "content-type": "text/html; charset=latin1" },
    "Grüße",
  ],
  ["a charset in the page", Buffer.from('<meta charset="iso-8859-1">Grüße', "latin1"), {}, "Grüße"],
  ["plain text", "a Vec<T> here", { "content-type": "text/plain" }, "Vec<T> here"],
])("it reads %s", async ([_name, body, headers, quote]) => {
  expect(await check((await page(body, headers)).url, quote)).toBe("found");
});

test.for([
  ["only text", "secret", { "content-type": "application/pdf" }],
  ["limit of 5 MB", gzipSync(`secret ${"a".repeat(6e6)}`), { "content-encoding": "gzip" }],
  ["header check", "secret", { "content-encoding": "gzip" }],
  ["nested too deeply", `secret${"<div>".repeat(500_000)}`, {}],
  ["no text without its scripts", "<script>secret</script>", {}],
])("a page that cannot be read is unreachable: %s", async ([reason, body, headers]) => {
  expect(await check((await page(body, headers)).url)).toMatch(new RegExp(`^unreachable: .*${reason}`));
});

test("errors, endless redirects and slow pages are unreachable, and a stop ends the wait", async () => {
  const { url, server } = await serve((request, response) => {
    if (request.url === "/gone") response.writeHead(404).end("secret");
    else if (request.url === "/loop") response.writeHead(302, { location: "/loop" }).end();
    else response.writeHead(200).write("secret");
  });
  expect(await check(`${url}/gone`)).toContain("status 404");
  expect(await check(`${url}/loop`)).toContain("redirects more than 5 times");
  expect(await check(url, "secret", { network, pageMs: 100 })).toContain("took more than 0.1 seconds");

  const stop = new AbortController();
  server.once("request", () => stop.abort());
  await expect(verifyQuotes([{ url, quote: "secret" }], stop.signal, { network })).rejects.toThrow("aborted");
});

test("by default no spelling of a loopback address is fetched", async () => {
  const { port, requests } = await page("secret");
  for (const host of [OPEN, "localhost", "127.1", "2130706433", "0x7f.0.0.1", "[::ffff:127.0.0.1]"])
    expect(await check(`http://${host}:${port}`, "secret", {}), host).toContain("not a public address");
  expect(requests).toEqual([]);
  expect(PUBLIC_NETWORK.allows).toBe(isPublicAddress);
});

test("each redirect is checked anew, and carries no cookie or credential", async () => {
  const { url, port, requests } = await serve((request, response) => {
    const location = new URL(request.url ?? "", url).searchParams.get("to");
    if (location) response.writeHead(302, { location, "set-cookie": "id=1" }).end();
    else response.end("secret");
  });
  const names = { "open.test": [OPEN], "closed.test": ["127.0.0.2"], "mixed.test": [OPEN, "127.0.0.2"] };
  const options = { network: { ...network, resolve: async (name) => names[name] } };
  const via = (to: string) => check(`${url}/?${new URLSearchParams({ to })}`, "secret", options);

  expect(await via(`http://open.test:${port}`)).toBe("found");
  for (const host of ["127.0.0.2", "closed.test", "mixed.test"])
    expect(await via(`http://${host}:${port}`), host).toContain("not a public address");
  expect(await via("data:text/plain,secret")).toContain("not an http or https address");
  expect(await via(`http://me:word@${OPEN}:${port}`)).toContain("no credentials");
  expect(requests.flatMap(({ headers }) => headers.cookie ?? headers.authorization ?? [])).toEqual([]);
});

test("a name that changes its answer cannot move the connection", async () => {
  const { port } = await page("secret");
  const answers = [[OPEN], ["127.0.0.2"]];
  const options = { network: { ...network, resolve: async () => answers.shift() ?? [] } };
  expect(await check(`http://moving.test:${port}`, "secret", options)).toBe("found");
  expect(await check(`http://moving.test:${port}`, "secret", options)).toContain("not a public address");
});

test("addresses are classified, as text alone", () => {
  const open = ["8.8.8.8", "172.32.0.1", "2606:4700::1111"];
  const closed = `0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.9 169.254.1.1 172.16.0.1 192.0.0.1 192.0.2.1 192.168.0.1
    198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::a00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 2001::1 2001:db8::1
    2002:a00:1:: fc00::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1 name 134744072`.split(/\s+/);
  expect([...open, ...closed].filter(isPublicAddress)).toEqual(open);
});

test("input of the wrong shape, or too much of it, is refused", async () => {
  await expect(verifyQuotes(undefined, never)).rejects.toThrow("The list of findings is not valid");
  await expect(verifyQuotes([{ url: "x" }], never)).rejects.toThrow('"findings.0.quote" is missing');
  await expect(verifyQuotes(Array(101).fill({ url: "x", quote: "x" }), never)).rejects.toThrow(
    "limit of 100",
  );
});
