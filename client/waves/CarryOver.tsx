import type { Wave } from "../../shared/wave.ts";

export const CarryOver = (_props: { wave: Wave }) => <section />;
