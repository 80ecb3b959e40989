import { createHash } from "node:crypto";

export const sha256 = (data: string | Uint8Array) => createHash("sha256").update(data).digest("hex");

/** A UUID that is the same for the same parts, so that doing a thing again finds what it made. */
export const derivedId = (...parts: unknown[]) =>
  sha256(JSON.stringify(parts)).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
