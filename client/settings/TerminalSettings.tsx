import { createSignal } from "solid-js";
import { openShortcuts } from "../commands/open.tsx";
import { DEFAULT_FONT, fontOptions } from "../terminal/xterm.ts";
import { Select, TextField } from "../ui/Field.tsx";
import { terminalFont } from "./font.ts";

const SIZES = [9, 10, 11, 12, 13, 14, 15, 16, 18, 20, 24].map((size) => ({
  id: `${size}`,
  label: `${size} px`,
}));

export function TerminalSettings() {
  const font = terminalFont.value;
  const [typed, setTyped] = createSignal(font().family === DEFAULT_FONT.family ? "" : font().family);

  function setFamily(family: string) {
    setTyped(family);
    terminalFont.set({ ...font(), family: family.trim() || DEFAULT_FONT.family });
  }

  return (
    <section class="stack" aria-label="Terminals">
      <h2>Terminals</h2>
      <div class="fields">
        <TextField
          label="Font"
          hint="Any monospaced font that is installed on this device"
          placeholder="JetBrains Mono"
          value={typed()}
          onChange={setFamily}
        />
        <Select
          label="Font size"
          options={SIZES}
          value={`${font().size}`}
          onChange={(size) => terminalFont.set({ ...font(), size: Number(size) })}
        />
      </div>
      <pre
        class="listing"
        style={{ "font-family": fontOptions(font()).fontFamily, "font-size": `${font().size}px` }}
      >
        $ git commit -m "Fix 0O and 1lI"
      </pre>
      <h2>Keys</h2>
      <div class="line">
        <p class="dim grow">Every key that is not a shortcut goes to the program in the tile.</p>
        <button type="button" class="button" onClick={openShortcuts}>
          Keyboard shortcuts…
        </button>
      </div>
    </section>
  );
}
