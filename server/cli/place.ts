import type { Place } from "../config/place.ts";
import type { Environment } from "../providers/environment.ts";
import type { Call } from "./call.ts";

/** Reads config and finds programs as a server that was started from here would, without one. */
export async function withPlace<T>(call: Call, work: (place: Place, env: Environment) => T | Promise<T>) {
  const [{ openHomeDatabase }, { userEnvironment }] = await Promise.all([
    import("../store/home-database.ts"),
    import("../providers/environment.ts"),
  ]);
  const root = call.rootIfAny();
  const homeDb = await openHomeDatabase(call.home);
  try {
    return await work({ home: call.home, homeDb, root }, await userEnvironment(process.env));
  } finally {
    homeDb.close();
  }
}

/** Reaches a forge without a server. The user's shell is asked only if gh or glab is. */
export function accessOf({ home }: Call) {
  let environment: Promise<Environment> | undefined;
  const read = async () => (await import("../providers/environment.ts")).userEnvironment(process.env);
  return { home, environment: () => (environment ??= read()) };
}
