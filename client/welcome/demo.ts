import { answerOf } from "../../shared/answer.ts";
import { api } from "../api/client.ts";

/** Starts a new demo, and gives its address. */
export const startDemo = async () => `/p/${(await answerOf(api.demos.$post())).id}`;
