import { Hono } from "hono";
import type { InProject } from "./requests.ts";

export const agentReviewRoutes = new Hono<InProject>();
