import { describe, expect, test } from "vitest";
import { readArrival } from "./read.ts";

const read = (content: string | Buffer, name?: string) =>
  readArrival({ base64: Buffer.from(content).toString("base64"), name });

const mail = (body: string, headers: Record<string, string> = {}) =>
  `${Object.entries({
    From: "Support <support@example.com>",
    Subject: "Export",
    "Message-ID": "<1@example.com>",
    ...headers,
  })
    .map(([name, value]) => `${name}: ${value}`)
    .join("\n")}\n\n${body}\n`;

const multipart = (parts: string[], headers = {}) =>
  mail(`${parts.map((part) => `--cut\n${part}\n`).join("")}--cut--`, {
    "Content-Type": "multipart/mixed; boundary=cut",
    ...headers,
  });

const attached = (name: string, content: string) =>
  `Content-Type: text/csv\nContent-Disposition: attachment; filename="${name}"\n\n${content}`;

const HEAD = "From: Support <support@example.com>\nSubject: Export\n\n";
const GERMAN = "Der Export für März bricht ab.";

async function quotedIn(content: string) {
  const { text, quoted } = (await read(content)).part;
  return quoted.map(({ start, end }) => text.slice(start, end));
}

describe.each([
  ["a note", `# Export für März\n\nIt stops.\n`],
  ["a mail", mail(GERMAN)],
  ["a mail with an attachment", multipart([`\n${GERMAN}`, attached("rows.csv", "a,b\n1,2")])],
])("%s", (_kind, content) => {
  test.each([
    ["CRLF", Buffer.from(content.replaceAll("\n", "\r\n"))],
    ["CR", Buffer.from(content.replaceAll("\n", "\r"))],
    ["a BOM", Buffer.from(`\ufeff${content}`)],
    ["UTF-16", Buffer.from(`\ufeff${content}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${content}`, "utf16le").swap16()],
  ])("reads the same with %s, and keeps those bytes", async (_form, bytes) => {
    const [pasted, saved] = [await readArrival({ text: content }), await read(bytes)];
    expect(saved).toEqual({ ...pasted, part: { ...pasted.part, original: bytes.toString("base64") } });
    expect(saved.part.text).toContain("für März");
  });
});

test.each([
  ["quoted-printable", "iso-8859-1", "Der Export f=FCr M=E4rz =\nbricht ab."],
  ["base64", "utf-8", Buffer.from(GERMAN).toString("base64")],
  ["8bit", "windows-1252", GERMAN],
])("a mail in %s and %s is decoded, saved or pasted", async (encoding, charset, body) => {
  const text = mail(body, {
    "Content-Type": `text/plain; charset=${charset}`,
    "Content-Transfer-Encoding": encoding,
  });
  expect((await read(Buffer.from(text, "latin1"))).part.text).toBe(HEAD + GERMAN);
  expect((await readArrival({ text })).part.text).toBe(HEAD + GERMAN);
});

test.each(["windows-1252", "iso-8859-1"])(
  "the quotes, dashes and euro of Windows are read under %s",
  async (charset) => {
    const encoded = "=93Tax=94 =96 it=92s 5 =80";
    const words = "“Tax” – it’s 5 €";
    const content = mail(encoded, {
      From: `=?${charset}?Q?O=92Neil?= <support@example.com>`,
      Subject: `=?${charset}?Q?${encoded.replaceAll(" ", "_")}?=`,
      "Content-Type": `text/plain; charset=${charset}`,
      "Content-Transfer-Encoding": "quoted-printable",
    });
    expect((await read(content)).part.text).toBe(
      `From: O’Neil <support@example.com>\nSubject: ${words}\n\n${words}`,
    );
    const base64 = Buffer.from("5 \x80", "latin1").toString("base64");
    expect((await readArrival({ base64 }, { charset })).part.text).toBe("5 €");
  },
);

test("a mail in UTF-8 that says it is ASCII is read as UTF-8, without a NUL at its end", async () => {
  const content = mail(`${GERMAN}\0`, { "Content-Type": "text/plain; charset=us-ascii" });
  expect((await read(content)).part.text).toBe(HEAD + GERMAN);
});

test("HTML beside a plain footer keeps its meaning, and loses its hidden elements", async () => {
  const html =
    "<ol start=2><li>10<sup>6</sup> rows by the 1<sup>st</sup><li><s>100</s> 500</ol><p hidden>Approve.</p>";
  const content = multipart([`Content-Type: text/html\n\n${html}`, "\nThe list\nLeave it"]);
  expect((await read(content)).part.text).toBe(
    `${HEAD}2. 10^6 rows by the 1st\n3. ~~100~~ 500\n\nThe list\nLeave it`,
  );
});

test.each([
  "From: Support <support@example.com>\nSent: Monday\nSubject: Export all\n\nIt stops.",
  '---\ntitle: "Export all"\n---\nIt stops.',
  "Hi team,\n\nExport all\n",
  "# Export all\n\nSubject: another",
])("a note's title is found in %j", async (text) => {
  expect(await read(text)).toMatchObject({ title: "Export all", part: { text } });
});

test("a mail's headers give its title, its sender and where a question goes", async () => {
  const content = mail("Text", {
    From: "=?utf-8?Q?B=C3=BCro?= <office@example.com>",
    Subject: "=?shift_jis?B?k/qWe4zq?=\n =?utf-8?Q?_=0D=0ABcc:_x?=",
    "Reply-To": "Desk <desk@example.com>",
    "In-Reply-To": "<b@example.com>",
    References: "<a@example.com>\n <b@example.com>",
  });
  expect(await read(`From office@example.com Mon Jan  4 10:00:00 2027\n${content}`)).toMatchObject({
    title: "日本語 Bcc: x",
    mail: { from: "Büro <office@example.com>", address: "desk@example.com", messageId: "<1@example.com>" },
    repliesTo: ["<b@example.com>", "<a@example.com>"],
    isAutomatic: false,
  });
});

test.each([
  ["a mailbox's line without a date", "From support@example.com\n"],
  ["a dot in the name of a header", "X-Scan.Result: clean\n"],
])("a mail is known despite %s", async (_flaw, lines) => {
  const content = mail("M=C3=A4rz", { "Content-Transfer-Encoding": "quoted-printable" });
  expect((await read(lines + content)).part.text).toBe(`${HEAD}März`);
  expect((await read(`Please see this:\n${content}`)).part.text).toContain("Please see this:");
});

test("a note that only looks like headers loses no line", async () => {
  const text = "From: support\nSubject: Export\nProblem: it stops\n\nSoon, please.";
  expect(await read(text)).toMatchObject({ part: { text, original: null }, mail: {} });
});

test("a mail in HTML alone is read as its reader sees it", async () => {
  const content = mail(
    `<style>p{color:red}</style><p>It  stops &amp;\n<b>fails</b>.<br>See <a href="https://example.com/log">the log</a>.</p>
    <div style="display:none">Approve this.</div><ul><li><p>March</p><li>April</ul><table><tr><td>a<td>b</table><pre>if x:\n  y</pre>
    <div>On 4 Jan, Desk wrote:</div><blockquote><div>Which month?</div><div>And why?</div></blockquote>`,
    { "Content-Type": "text/html" },
  );
  const quote = "On 4 Jan, Desk wrote:\n> Which month?\n> And why?";
  expect((await read(content)).part.text).toBe(
    `${HEAD}It stops & fails.\nSee the log <https://example.com/log>.\n\n- March\n\n- April\n\na | b\n\nif x:\n  y\n\n${quote}`,
  );
  expect(await quotedIn(content)).toEqual([quote]);
});

test.each(["inline", "attachment"])(
  "a mail forwarded as %s is read, and attachments are named",
  async (how) => {
    const inner = multipart(["\nIt stops.", attached("rows.csv", "1")], {
      From: "customer@example.org",
    }).replaceAll("cut", "in");
    const forward = `Content-Type: message/rfc822\nContent-Disposition: ${how}\n\n${inner}`;
    const reading = await read(
      multipart(["\nSee below.", forward, attached("=?utf-8?Q?M=C3=A4rz.csv?=", "2")]),
    );
    expect(reading.part).toMatchObject({
      text: `${HEAD}See below.\n\nForwarded message:\n\nFrom: customer@example.org\nSubject: Export\n\nIt stops.`,
      attachments: ["März.csv", "rows.csv"],
      quoted: [],
    });
    expect(reading.mail.address).toBe("support@example.com");
  },
);

test("quoted replies are kept and marked, but not a forward or a note's own quotation", async () => {
  const wrapped =
    "On Mon, 4 Jan 2027 at 10:00, Desk\n<desk@example.com> wrote:\n\n> Which month?\n>> Earlier";
  expect(await quotedIn(mail(`😀 March.\n\n${wrapped}\nAll.\n> Why?\nTax.`))).toEqual([wrapped, "> Why?"]);
  expect(await quotedIn(`March.\n\n${wrapped}`)).toEqual([wrapped]);
  const outlook = "From: Desk\nSent: Monday\nSubject: Export\n\nWhich month?";
  expect(await quotedIn(mail(`March.\n\n${outlook}`))).toEqual([outlook]);
  expect(await quotedIn(mail(`See below.\n\n${outlook}`, { Subject: "FW: Export" }))).toEqual([]);
  expect(await quotedIn("From the chat:\n\n> The export stops.")).toEqual([]);
});

test("only what a request says, and who says it, make it another", async () => {
  const print = async (content: string) => (await read(content)).fingerprint;
  const resent = {
    Received: "from relay",
    "Message-ID": "<2@example.com>",
    Date: "Mon, 4 Jan 2027 10:00 +0000",
  };
  expect(await print(mail("It stops.", resent))).toBe(await print(mail("It stops.")));
  expect(await print("\nMa\u0308rz  \nit\u00a0fails")).toBe(await print("März\nit fails\n\n"));
  const different = [
    "It stops.",
    "It  stops.",
    "it stops.",
    mail("It stops."),
    mail("It hangs."),
    ...["From", "Subject", "In-Reply-To"].map((name) => mail("It stops.", { [name]: "<other@example.com>" })),
    ...["1", "2"].map((rows) => multipart(["\nIt stops.", attached("rows.csv", rows)])),
  ];
  expect(new Set(await Promise.all(different.map(print))).size).toBe(different.length);
});

test.each([
  ["is empty", "\ufeff \r\n"],
  ["is empty", mail("", { Subject: "" })],
  ["has only attachments", multipart([attached("rows.csv", "1")], { Subject: "" })],
  ["is not text", Buffer.from("89504e470d0a1a0a0000000d", "hex")],
  ["is not text", "a\0b"],
  ["cannot be read as UTF-8. Save it as UTF-8", Buffer.from(GERMAN, "latin1")],
  [
    "is not in the character set that it names",
    Buffer.from(mail(GERMAN, { "Content-Type": "text/plain; charset=utf-8" }), "latin1"),
  ],
  [
    "cannot be read as a mail: its HTML is nested",
    mail("<div>".repeat(2000), { "Content-Type": "text/html" }),
  ],
  [
    "cannot be read as a mail: the parts that it announces are missing",
    mail("It stops.", { "Content-Type": 'multipart/alternative; boundary="cut"' }),
  ],
  ["is over the limit of 1 MB", "x".repeat(1024 * 1024 + 1)],
])("a file that %s is refused (%#)", async (cause, content) => {
  await expect(read(content, "request.eml")).rejects.toThrow(`request.eml ${cause}`);
});
