import type { IntakeRequest } from "../../shared/request.ts";

export const Decision = (_props: { request: IntakeRequest; shownVersion: number; held?: string }) => (
  <section aria-label="Decision" />
);
