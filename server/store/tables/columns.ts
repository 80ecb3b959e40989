import { integer, text } from "drizzle-orm/sqlite-core";

export const flag = () => integer({ mode: "boolean" }).notNull();
export const json = <T>() => text({ mode: "json" }).$type<T>();
