import type { ForgeKind } from "./forge.ts";

/** `to` is written as for `--to`, and means one place only. `name` is that place's full name. */
export type Destination = { kind: "board" | ForgeKind; to: string; name: string };

/** Exactly what approving a version for a destination makes. */
export type WorkAction = {
  draft: number;
  destination: Destination;
  summary: string;
  title: string;
  body: string;
};

export type RequestApproval = { draft: number; destination: Destination; at: number };

/** A ticket has `project` and `ticket`; an issue has `url` and `number`. */
export type Created = { name: string; project?: string; ticket?: string; url?: string; number?: number };

/** `status` is null where no answer came. */
export type Failure = { at: number; status: number | null; response: string; message: string };
