import type { Subject } from "./subject.ts";

export const AgentReview = (_props: Subject) => null;
