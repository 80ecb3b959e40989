import { tmpdir } from "node:os";
import fc from "fast-check";
import { expect, test } from "vitest";
import { git } from "./git.ts";
import { type Launch, launch, NOT_FOUND } from "./launcher.ts";

const inherited = { PATH: process.env.PATH };
const run = (argv: string[], more?: Partial<Launch>) => launch({ argv, cwd: tmpdir(), inherited, ...more });
const sh = (script: string, more?: Partial<Launch>) => run(["sh", "-c", script], more);

test("arguments and variables arrive as they are, whatever a shell would make of them", async () => {
  const piece = fc.constantFrom(..."'\"\\$`!*?~#&|;<>(){}% \n\r\t\x01\x7féāăĈ漢a", "$(echo x)", "'\\''");
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: piece }), async (text) => {
      const { stdout } = await run(["sh", "-c", 'printf %s "$0" "$TEXT"', text], { env: { TEXT: text } });
      expect(Buffer.from(stdout, "latin1").toString()).toBe(text + text);
    }),
    { numRuns: 60 },
  );
  await expect(run(["echo", "a\0b"])).rejects.toThrow("NUL");
});

test("every byte of input arrives", async () => {
  const bytes = Array.from({ length: 256 }, (_, code) => String.fromCharCode(code));
  const input = `-${bytes.join("")}${bytes.join("7")}`;
  expect((await run(["cat"], { input })).stdout).toBe(input);
});

test("a shell serves the next program too, which sees nothing of the last", async () => {
  const first = await sh("echo $PPID; echo no >&2; cat; exit 3", { env: { LEFT: "over" } });
  expect(first).toMatchObject({ code: 3, stderr: "no\n" });
  expect(await sh("echo $PPID$LEFT")).toEqual({ code: 0, stdout: first.stdout, stderr: "" });
  expect((await sh("echo $NEW", { inherited: { ...inherited, NEW: "1" } })).stdout).toBe("1\n");
});

test("programs run side by side, and large binary output comes whole", async () => {
  const sizes = [0, 1, 65_536, 3_000_000];
  const exits = await Promise.all(sizes.map((size) => sh(`head -c ${size} /dev/zero`)));
  expect(exits.map(({ stdout }) => stdout.length)).toEqual(sizes);
});

test("a process that is left running and printing holds up nothing", async () => {
  const { stdout, code } = await sh("echo first; head -c 5000000 /dev/zero >&2 &", {
    inherited: { ...inherited, APART: "1" },
  });
  expect([stdout, code]).toEqual(["first\n", 0]);
});

test("a missing folder or program, or a shell that dies, fails only that call", async () => {
  expect((await run(["true"], { cwd: "/no/such/folder" })).code).toBe(NOT_FOUND);
  expect((await run(["no-such-program"])).code).toBe(NOT_FOUND);
  await expect(git("/no/such/folder", ["status"])).rejects.toThrow("the folder is gone");
  await expect(sh("kill -9 $PPID")).rejects.toThrow("has ended");
  expect((await sh("echo on")).stdout).toBe("on\n");
});
