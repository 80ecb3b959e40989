import { createMemo } from "solid-js";
import type { Side } from "../../shared/review.ts";
import { settled } from "../ui/settled.ts";
import type { ShownFile } from "./diff/file.ts";
import { nearestWithText, type Pinned, type RemarkRow } from "./diff/rows.ts";
import type { PlacedFinding } from "./findings.ts";
import type { Remarks } from "./remarks.ts";

/** A finding counts lines in the file as it is, unless that was deleted. */
export const sideOf = (file: ShownFile | undefined): Side =>
  file?.data().status === "deleted" ? "old" : "new";

/** Where each comment, draft and finding belongs, by path. Their rows stay the same objects, so a field keeps its caret. */
export function createPins(
  remarks: Remarks,
  findings: () => PlacedFinding[],
  fileAt: (path: string) => ShownFile | undefined,
) {
  const drafted = settled(() => remarks.drafts().flatMap(({ id, lines }) => (lines ? { id, ...lines } : [])));
  const known = new Map<string, RemarkRow>();
  function rowFor(type: RemarkRow["type"], id: string, path: string) {
    const row = known.get(id + path) ?? { type, id, path };
    known.set(id + path, row);
    return row;
  }
  return createMemo(() => {
    const pins: Pinned[] = remarks.comments().map(({ id, path, side, endLine, isOutdated }) => ({
      row: rowFor("comment", id, path),
      side,
      line: isOutdated ? undefined : endLine,
    }));
    for (const { id, path, side, blob, endLine, lastText } of drafted()) {
      const file = fileAt(path);
      const isAsItWas = file?.data()[side]?.id === blob;
      const line = isAsItWas ? endLine : nearestWithText(file?.rows() ?? [], side, lastText, endLine);
      pins.push({ row: rowFor("draft", id, path), side, line });
    }
    for (const { id, finding } of findings())
      if (fileAt(finding.file))
        pins.push({
          row: rowFor("finding", id, finding.file),
          side: sideOf(fileAt(finding.file)),
          line: finding.line,
        });
    return Map.groupBy(pins, ({ row }) => row.path);
  });
}
