import type { Subject } from "./subject.ts";

export const Landing = (_props: Subject) => null;
