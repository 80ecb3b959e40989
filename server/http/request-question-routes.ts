import { Hono } from "hono";
import type { Acting } from "./acting.ts";

export const requestQuestionRoutes = new Hono<Acting>();
