import type { IntakeRequest } from "../../shared/request.ts";

export const Questions = (props: { request: IntakeRequest }) => <p>{props.request.questions.length}</p>;
