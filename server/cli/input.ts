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

/** The argument itself, or standard input for "-". */
export async function textOrStdin(argument: string) {
  if (argument !== "-") return argument;
  const bytes = await bytesWithinLimit(process.stdin);
  if (bytes) return new TextDecoder().decode(bytes);
  throw new MusterError("invalid", "The text is over the limit of 1 MB. Put it in a file, and name that.");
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
