import type { Wave } from "../../shared/wave.ts";

export const Flight = (_props: { wave: Wave }) => <section />;
