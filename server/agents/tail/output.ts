import { join } from "node:path";

/** The whole of an agent's terminal text, less its CLI's frame, as it was when its tail was read. */
export const outputFile = (home: string, agent: string) => join(home, "agents", agent, "output.txt");
