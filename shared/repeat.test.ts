import { expect, onTestFinished, test, vi } from "vitest";
import { repeat } from "./repeat.ts";

test("looks never overlap, go on after a failure, and end with the stop", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const start = Date.now();
  const began: number[] = [];
  const onError = vi.fn();
  async function look() {
    began.push(Date.now() - start);
    await new Promise((resolve) => setTimeout(resolve, 300));
    throw new Error("It failed.");
  }
  const stop = repeat(look, { firstMs: 50, pauseMs: 100 }, onError);
  await vi.advanceTimersByTimeAsync(900);
  const stopped = stop().then(() => Date.now() - start);
  await vi.advanceTimersByTimeAsync(5000);
  expect(began).toEqual([50, 450, 850]);
  expect(await stopped).toBe(1150);
  expect(onError).toHaveBeenCalledTimes(2);
});
