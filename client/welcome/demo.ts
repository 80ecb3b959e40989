import { answerOf } from "../../shared/answer.ts";
import { api } from "../api/client.ts";

/** Starts a new demo, and gives the address of its wall. */
export const startDemo = async () => `/p/${(await answerOf(api.demos.$post())).id}/wall`;
