import type { Subject } from "./subject.ts";

export const Verdicts = (_props: Subject) => null;
