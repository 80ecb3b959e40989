import type { Subject } from "../review/subject.ts";

export const Pull = (_props: Subject) => null;
