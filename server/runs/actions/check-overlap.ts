import * as v from "valibot";
import { parse } from "../../../shared/error.ts";
import { MAX_PATHS, MAX_STEPS } from "../../../shared/limits.ts";
import { overlapping } from "../../../shared/paths.ts";
import { counted, named, Title } from "../../../shared/text.ts";
import type { Done, Given } from "./action.ts";

const Parts = v.pipe(
  v.array(v.object({ files: v.pipe(v.array(Title), v.nonEmpty("it names none"), v.maxLength(MAX_PATHS)) })),
  v.maxLength(MAX_STEPS),
);

export function checkOverlap({ input }: Given): Done {
  const parts = parse(Parts, input, "The plan");
  const clashes = parts.flatMap(({ files }, at) =>
    parts.slice(0, at).flatMap((earlier, before) => {
      const shared = overlapping(files, earlier.files);
      return shared.length > 0 ? `Parts ${before + 1} and ${at + 1} overlap in ${named(shared)}` : [];
    }),
  );
  return {
    summary: clashes.join("\n") || `${counted(parts.length, "part")}, and no file in two`,
    failure: clashes[0],
  };
}
