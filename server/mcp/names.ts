import type { Fields } from "../../shared/record.ts";

/** The record's name for each parameter that has AuricIDE's. */
const OWN_NAMES: Record<string, string> = {
  name: "title",
  body: "description",
  epicId: "epic",
  goalId: "goal",
  ticketId: "ticket",
  parentId: "parent",
  requirementIds: "requirements",
  reqId: "key",
  appliesTo: "paths",
  successCriteria: "criteria",
  acceptanceCriteria: "criteria",
  needsHumanSupervision: "supervised",
};

/** The tool's schema has checked the values, and is made of the record's own. */
export const withOwnNames = <Input>(input: Fields) =>
  Object.fromEntries(Object.entries(input).map(([name, value]) => [OWN_NAMES[name] ?? name, value])) as Input;

const isBlank = (value: unknown) =>
  value === null || (typeof value === "object" && Object.keys(value).length === 0);

/** Leaves out what only the board needs. */
export function compact(item: object): Fields {
  const { rank: _rank, ownerPid: _ownerPid, deletedAt, extra, issue, ...rest }: Fields = { ...item };
  return {
    ...rest,
    ...(extra !== undefined && !isBlank(extra) && { extra }),
    ...(issue != null && { issue }),
    ...(deletedAt != null && { deletedAt }),
  };
}
