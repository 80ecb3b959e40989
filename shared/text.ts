import * as v from "valibot";
import { MAX_TEXT_BYTES, MAX_TITLE_CHARS } from "./limits.ts";

export const Text = v.pipe(v.string(), v.maxBytes(MAX_TEXT_BYTES, "it is over the limit of 1 MB"));

/** A text that is not blank. */
export const Words = v.pipe(Text, v.trim(), v.nonEmpty("it is empty"));

export const Title = v.pipe(
  v.string(),
  v.trim(),
  v.nonEmpty("it is empty"),
  v.maxLength(MAX_TITLE_CHARS, `it is over the limit of ${MAX_TITLE_CHARS} characters`),
);

/** An id, or the start of one. */
export const IdPrefix = v.pipe(v.string(), v.minLength(4, "an id needs at least its first four characters"));

export const shortId = (id: string) => id.slice(0, 4);

export const shortSha = (sha: string) => sha.slice(0, 7);

const NAMES_SHOWN = 20;

/** "a, b, and 3 more" */
export function named(names: string[], shown = NAMES_SHOWN) {
  const more = names.length > shown ? `, and ${names.length - shown} more` : "";
  return `${names.slice(0, shown).join(", ")}${more}`;
}

export const withLineFeeds = (text: string) => text.replace(/\r\n?/g, "\n");

/** Drops every control character but line feed and tab, so that the text cannot drive a terminal. */
export const withoutControls = (text: string) => withLineFeeds(text).replace(/[^\P{Cc}\n\t]/gu, "");

export const oneLine = (text = "") => withoutControls(text).replace(/\s+/g, " ").trim();

/** The source of a pattern that matches just this text. */
export const asPattern = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** The start of a text, never cut inside a character. */
export const cutAt = (text: string, chars: number) => text.slice(0, chars).replace(/\p{Cs}$/u, "");

/** The first line, cut to fit a list. */
export function headline(text: string, chars = 160) {
  const line = withoutControls(text.trimStart().slice(0, chars * 4)).split("\n", 1)[0] ?? "";
  const points = [...line];
  return points.length > chars ? `${points.slice(0, chars - 1).join("")}…` : line;
}

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** In one form for the server's words and the page's, which stand side by side. */
export const timeOf = (at: number) =>
  new Date(at).toLocaleString("en", {
    weekday: "short",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });

export const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const utcDayOf = (at: number) => new Date(at).toISOString().slice(0, 10);

/** Some releases of Node decode Windows-1252 as Latin-1 unless it is streamed, which makes controls of "€", quotes and dashes. */
export const withWindowsMarks = (text: string) =>
  text.replace(/[\x80-\x9f]+/g, (controls) =>
    new TextDecoder("windows-1252").decode(
      Uint8Array.from(controls, (control) => control.charCodeAt(0)),
      { stream: true },
    ),
  );
