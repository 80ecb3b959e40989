import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { InvalidArgumentError } from "commander";
import { codeOf, MusterError, messageOf } from "../../../shared/error.ts";
import { type Arrival, tooLarge } from "../../../shared/request/request-source.ts";
import { bytesWithinLimit } from "../input.ts";

const WHY: Record<string, string> = {
  ENOENT: 'there is no such file. For text on standard input, give "-"',
  EISDIR: "it is a folder. Name a file in it",
};

/** The bytes of a file, or of standard input for "-". The server reads them. */
export async function arrivalFrom(file: string): Promise<Arrival> {
  const name = file === "-" ? undefined : basename(file);
  const bytes = await bytesWithinLimit(file === "-" ? process.stdin : createReadStream(file)).catch(
    (cause) => {
      throw new MusterError(
        "invalid",
        `Cannot read ${file}: ${WHY[codeOf(cause) ?? ""] ?? messageOf(cause)}.`,
        { cause },
      );
    },
  );
  if (!bytes) throw tooLarge(name ?? "The text");
  return { name, base64: bytes.toString("base64") };
}

export function asVersion(text: string) {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Give a version's number, such as 1.");
  return Number(text);
}
