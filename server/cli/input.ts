import { isUtf8 } from "node:buffer";
import { InvalidArgumentError } from "commander";
import { MusterError } from "../../shared/error.ts";
import { MAX_TEXT_BYTES } from "../../shared/limits.ts";

export const GO_AHEAD = "start even if the ticket is blocked, or shares paths with another live ticket";

/** Undefined as soon as there are more than a text may have. */
export async function bytesWithinLimit(stream: AsyncIterable<Buffer>) {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    bytes += chunk.length;
    if (bytes > MAX_TEXT_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function stdinBytes() {
  const bytes = await bytesWithinLimit(process.stdin);
  if (bytes) return bytes;
  throw new MusterError("invalid", "The text is over the limit of 1 MB. Put it in a file, and name that.");
}

/** The argument itself, or standard input for "-". */
export async function textOrStdin(argument: string) {
  return argument === "-" ? new TextDecoder().decode(await stdinBytes()) : argument;
}

/** The JSON in a file, or on standard input for "-". */
export async function jsonFileOrStdin(file: string) {
  if (file !== "-") return (await import("../config/json-file.ts")).readJson(file);
  const [{ parseJson }, bytes] = await Promise.all([import("../../shared/json.ts"), stdinBytes()]);
  if (!isUtf8(bytes)) throw new MusterError("invalid", "The input is not UTF-8 text. Give it as UTF-8.");
  return parseJson(new TextDecoder().decode(bytes), "The input");
}

/** People write "In review" for in_review. */
export const asKeyword = (word: string) =>
  word
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");

export function asSeconds(word: string) {
  const seconds = Number(word);
  if (word.trim() === "" || !(seconds >= 0)) throw new InvalidArgumentError("Give a number of seconds.");
  return seconds;
}
