import { StringDecoder } from "node:string_decoder";
import headless from "@xterm/headless";
import fc from "fast-check";
import { setWidths } from "../../shared/widths.ts";
import { appIn } from "../app.ts";
import { expect, openApp, test } from "../fixtures/test.ts";
import { piecesOf } from "./streams.ts";
import { startPuppet, startShell, tileOf } from "./tiles.ts";

/** Cells, cursor and modes. It runs in the page too, so it uses nothing from outside. */
function describe({ terminal }) {
  const { buffer, cols, rows, modes, _core: core } = terminal;
  const { baseY, cursorX, cursorY, type } = buffer.active;
  const UNDERLINE = 0x10000000;
  const FLAGS = "Bold Dim Italic Blink Inverse Invisible Strikethrough Overline".split(" ");
  const lines = Array.from({ length: rows }, (_, y) => {
    const line = buffer.active.getLine(baseY + y);
    const runs = [];
    for (let x = 0; x < cols; x++) {
      const cell = line.getCell(x);
      const next = x + 1 < cols ? line.getCell(x + 1) : undefined;
      const isWide = cell.getWidth() === 2 && next?.getWidth() === 0 && !next.getChars();
      // Half a wide character, or a mark with nothing to sit on, shows as a blank.
      const chars = cell.getChars().slice(0, 32);
      const text = isWide ? `${chars}²` : (cell.getWidth() === 1 && chars) || " ";
      // xterm's public getters mix up an underline with a link.
      const style = cell.hasExtendedAttrs() && (cell.extended._ext >>> 26) & 7;
      const look = [
        `${cell.getFgColorMode()}:${cell.getFgColor()}/${cell.getBgColorMode()}:${cell.getBgColor()}`,
        ...FLAGS.filter((flag) => cell[`is${flag}`]()),
        cell.fg & UNDERLINE ? `underline ${style || 1} ${cell.getUnderlineColor()}` : "",
      ].join(" ");
      if (runs.at(-1)?.look === look) runs.at(-1).text += text;
      else runs.push({ look, text });
      if (isWide) x++;
    }
    return `${y}${line.isWrapped ? " wrapped" : ""} ${runs.map(({ look, text }) => `[${look}]${text}`).join("")}`;
  });
  // The other modes decide how output is laid out, which is the host's work alone.
  const {
    applicationCursorKeysMode,
    applicationKeypadMode,
    bracketedPasteMode,
    mouseTrackingMode,
    sendFocusMode,
  } = modes;
  const { cursorStyle, cursorBlink } = core.coreService.decPrivateModes;
  return {
    lines,
    cursor: [Math.min(cursorX, cols - 1), cursorY, core.coreService.isCursorHidden, cursorStyle, cursorBlink],
    modes: { type, applicationCursorKeysMode, applicationKeypadMode, bracketedPasteMode, sendFocusMode },
    mouse: [mouseTrackingMode, core.coreMouseService.activeEncoding],
  };
}

/** The rows whose paint is not what their cells would give if xterm drew them afresh. */
function stalePaint({ terminal }) {
  const renderer = terminal._core._renderService._renderer.value;
  // Spans end, and blanks are added, at the cursor even while it is hidden.
  const paintOf = (row) =>
    [...row.children]
      .flatMap((span) => {
        const look = [span.className, span.style.color, span.style.backgroundColor].join("");
        return [...span.textContent].map((character) => (look ? `[${look}]${character}` : character));
      })
      .join("")
      .replaceAll("\xa0", " ")
      .trimEnd();
  const paint = () => renderer._rowElements.map(paintOf);
  const [before, children] = [paint(), renderer._rowElements.map((row) => [...row.childNodes])];
  Object.getPrototypeOf(renderer).renderRows.call(renderer, 0, terminal.rows - 1);
  const stale = paint().flatMap((fresh, y) => (fresh === before[y] ? [] : { y, fresh, painted: before[y] }));
  for (const [y, row] of renderer._rowElements.entries()) row.replaceChildren(...children[y]);
  return stale;
}

for (const [seed, count, tag] of [
  [1, 60, []],
  [2, 120, ["@full"]],
  [3, 600, ["@full"]],
]) {
  test(`a page that comes and goes shows what a terminal that saw every byte does (seed ${seed})`, {
    tag,
  }, async ({ page, muster }) => {
    test.slow();
    await openApp(page, muster);
    const puppet = await startPuppet(muster);
    const [tile, other] = [
      tileOf(page, puppet.id),
      tileOf(page, (await startShell(muster, "echo up; cat")).id),
    ];
    await other.shows("up");
    await expect.poll(tile.size).toEqual(await other.size());

    const terminal = new headless.Terminal({
      ...(await tile.size()),
      // Only then does xterm keep a saved cursor on its row, as other terminals do.
      scrollback: 0,
      allowProposedApi: true,
      logLevel: "off",
    });
    setWidths(terminal.unicode);
    // xterm's own decoder loses some characters that are cut after a byte of 0x80.
    const decoder = new StringDecoder();

    const { goTo } = appIn(page);
    let isAway = false;
    async function comeBack() {
      if (isAway) await goTo("Wall");
      isAway = false;
    }
    const moves = {
      stay() {},
      focus: () => comeBack().then(tile.focus),
      blur: () => comeBack().then(other.focus),
      reload: () => comeBack().then(() => page.reload()),
      async leave() {
        await goTo("Board");
        isAway = true;
      },
      async compare(message) {
        await comeBack();
        const poll = (read) =>
          expect.poll(() => tile.root.evaluate(read), { message, intervals: [30], timeout: 10_000 });
        await poll(describe).toEqual(describe({ terminal }));
        await poll(stalePaint).toEqual([]);
      },
    };
    const weights = { stay: 10, focus: 4, blur: 4, reload: 1, leave: 2, compare: 19 };
    const move = fc.oneof(
      ...Object.entries(weights).map(([name, weight]) => ({ weight, arbitrary: fc.constant(name) })),
    );
    const plan = fc.sample(move, { seed, numRuns: count, unbiased: true });

    for (const [index, piece] of piecesOf(seed, count).entries()) {
      for (const character of decoder.write(piece)) terminal._core._inputHandler.parse(character);
      await puppet.print(piece);
      await moves[plan[index]](`after piece ${index}`);
    }
    await moves.compare("at the end");
  });
}
