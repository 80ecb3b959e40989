import type { ToolInput, ToolName } from "../../../server/mcp/tools.ts";
import { present } from "../../../server/store/ids.ts";
import type { Fields } from "../../../shared/record.ts";
import { type Made, type Project, stepsOf } from "./project.ts";
import type { Sample, Wanted } from "./timings.ts";

const CALLS_A_ROUND = 3;

/** Something new for each call, since a write that changes nothing does less. */
type Fresh = { name: string; text: string; handoff: string; newTicket(): Promise<string> };
type Inputs = {
  [Name in ToolName]: (project: Project, fresh: Fresh) => Partial<ToolInput<Name>> | Promise<Fields>;
};

const INPUTS: Inputs = {
  list_tickets: () => ({ query: "refund7" }),
  get_ticket_context: ({ ticket }) => ({ ticketId: ticket }),
  create_ticket: (_, { name, text }) => ({ name, description: text }),
  update_ticket: async (_, { text, newTicket }) => ({ id: await newTicket(), description: text }),
  claim_ticket: () => ({}),
  report_result: (_, { text }) => ({ status: "blocked", summary: text, questions: ["Which one?"] }),
  record_decision: async (_, { name, text, newTicket }) => ({
    title: name,
    reason: text,
    ticketId: await newTicket(),
  }),
  add_comment: async (_, { text, newTicket }) => ({ ticketId: await newTicket(), text }),
  submit_request: (_, { text }) => ({ text }),
  create_dependency: async ({ ticket }, { newTicket }) => ({ sourceId: await newTicket(), targetId: ticket }),
  list_epics: () => ({}),
  create_epic: (_, { name }) => ({ name }),
  list_goals: () => ({}),
  create_goal: (_, { name }) => ({ name }),
  update_goal: ({ goal }, { name }) => ({ id: goal, name }),
  get_goal: ({ goal }) => ({ id: goal }),
  list_requirements: () => ({}),
  get_requirement: ({ requirement }) => ({ id: requirement }),
  create_requirement: (_, { name }) => ({ title: name }),
  update_requirement: ({ requirement }, { name }) => ({ id: requirement, title: name }),
  create_test_case: (_, { name }) => ({ title: name }),
  update_test_case: ({ testCase }, { name }) => ({ id: testCase, title: name }),
  list_records: () => ({ kind: "decision" }),
  read_handoff: (_, { handoff }) => ({ id: handoff }),
};

/** Each tool that `muster mcp` lists, called by a step's agent through the SDK's client. */
export async function measureTools(project: Project, { only, rounds }: Wanted) {
  const { muster } = project;
  const { run } = await muster.runCombo(
    [...stepsOf(1), { provider: "scripted", prompt: "[[ask Ready?]]" }],
    "--wait",
  );
  const [earlier, own] = present(run).attempts;
  const client = await muster.mcp(["--agent", present(own?.agent)]);

  async function call(name: string, input: Fields) {
    const { isError, structuredContent } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(`${name} failed: ${JSON.stringify(structuredContent)}`);
    return structuredContent as Made;
  }
  const newTicket = async () => (await call("create_ticket", { name: "Log out" })).id;

  const samples: Sample[] = [];
  // The first call of all loads the record's code.
  await newTicket();
  for (const { name } of (await client.listTools()).tools.filter((tool) => only.test(tool.name))) {
    for (let count = 0; count < rounds * CALLS_A_ROUND; count++) {
      const fresh = {
        name: `${name} ${count}`,
        text: `${count} ${project.text}`,
        handoff: present(earlier).id,
        newTicket,
      };
      const input = await INPUTS[name as ToolName](project, fresh);
      const began = performance.now();
      await call(name, input);
      samples.push({ name: `\`${name}\``, column: "ms", value: performance.now() - began });
    }
  }
  await client.close();
  await muster.json("run", "stop", present(run).id);
  return samples;
}
