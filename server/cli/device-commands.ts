import type { Command } from "commander";
import { answerOf } from "../../shared/answer.ts";
import { counted } from "../../shared/text.ts";
import { callOf } from "./call.ts";
import { brief, table } from "./format.ts";

// Of the 256 colours, these two are white and black in every theme.
const WHITE_ON_BLACK = "\x1b[38;5;231;48;5;16m";
const PLAIN = "\x1b[0m";

async function qrCode(url: string) {
  const { renderUnicodeCompact } = await import("uqr");
  const lines = renderUnicodeCompact(url, { border: 3 }).split("\n");
  return lines.map((line) => (process.stdout.isTTY ? WHITE_ON_BLACK + line + PLAIN : line)).join("\n");
}

const minuteOf = (at: number) =>
  new Date(at).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });

function addLinkCommand(program: Command) {
  program
    .command("link")
    .description("print a single-use link that pairs a browser")
    .argument("[origin]", "a named origin, or its host; by default, this machine")
    .option("--qr", "draw it as a QR code too; the default for an https origin, in a terminal")
    .option("--no-qr", "print only the link")
    .action(async (origin: string | undefined, { qr }: { qr?: boolean }, command: Command) => {
      const call = callOf(command);
      const link = await answerOf((await call.control()).api.links.$post({ json: { origin } }));
      const drawsCode = qr ?? (process.stdout.isTTY && link.url.startsWith("https:"));
      if (drawsCode && !call.json) console.log(await qrCode(link.url));
      call.print(link, ({ url }) => url);
    });
}

function addDeviceGroup(program: Command) {
  const device = program.command("device").description("list and revoke paired browsers");

  device
    .command("list")
    .description("list the paired browsers, and when each was last used")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const devices = await answerOf((await call.control()).api.devices.$get());
      call.print(devices, () =>
        table(
          ["ID", "NAME", "ORIGIN", "PAIRED", "LAST USED"],
          devices.map(({ id, name, origin, pairedAt, lastUsedAt, connected }) => [
            brief(id),
            name,
            origin,
            minuteOf(pairedAt),
            connected ? "connected" : minuteOf(lastUsedAt ?? pairedAt),
          ]),
          'No browser is paired. Pair one with "muster link".',
        ),
      );
    });

  device
    .command("revoke")
    .description("unpair a browser, and close its connections at once")
    .argument("[id]", "the device")
    .option("--all", "every device, and every unused link")
    .action(async (id: string | undefined, { all = false }: { all?: boolean }, command: Command) => {
      if (all === Boolean(id)) command.error("Give either a device's id or --all.");
      const call = callOf(command);
      const { devices } = (await call.control()).api;
      const revoked = id
        ? [await answerOf(devices[":id"].$delete({ param: { id: encodeURIComponent(id) } }))]
        : await answerOf(devices.$delete());
      call.print(
        revoked,
        () =>
          revoked.map(({ id, name }) => `Revoked ${name} (${brief(id)}).`).join("\n") || "None is paired.",
      );
    });
}

function addOriginGroup(program: Command) {
  const group = program.command("origin").description("name the address of a tunnel or TLS proxy");

  group
    .command("add")
    .description("answer at this address too; Muster still listens only on loopback")
    .argument("<origin>", "https://HOST[:PORT], or http://localhost:PORT for a tunnel")
    .action(async (origin: string, _options, command: Command) => {
      const call = callOf(command);
      call.print(
        await answerOf((await call.control()).api.origins.$post({ json: { origin } })),
        (added) =>
          `Muster answers at ${added.origin}. Pair a browser there with "muster link ${added.origin}".`,
      );
    });

  group
    .command("list")
    .description("list the named origins")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      call.print(
        await answerOf((await call.control()).api.origins.$get()),
        (origins) =>
          origins.map(({ origin }) => origin).join("\n") ||
          "Muster answers only at its own address. Name a tunnel's or a proxy's with \"muster origin add\".",
      );
    });

  group
    .command("remove")
    .description("stop answering there, and revoke the devices that were paired there")
    .argument("<origin>", "a named origin, or its host")
    .action(async (origin: string, _options, command: Command) => {
      const call = callOf(command);
      call.print(
        await answerOf((await call.control()).api.origins.$delete({ query: { origin } })),
        (removed) => `Removed ${removed.origin}, and revoked ${counted(removed.revoked.length, "device")}.`,
      );
    });
}

export function addDeviceCommands(program: Command) {
  addLinkCommand(program);
  addDeviceGroup(program);
  addOriginGroup(program);
}
