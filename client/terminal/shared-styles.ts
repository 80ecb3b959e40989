import type { Renderer } from "./xterm.ts";

const sheet = document.createElement("style");
let writtenFor: string | undefined;

/**
 * Each xterm writes some 800 rules of its own, and every new sheet restyles the whole page. All terminals here
 * have one theme and one font, so after this they share one sheet.
 */
export function shareStyles(first: Renderer) {
  if (sheet.isConnected) return;
  document.head.append(sheet);
  const prototype: Renderer = Object.getPrototypeOf(first);
  const write = prototype._injectCss;
  prototype._injectCss = function (colours) {
    // xterm removes this element when it is disposed of.
    this._themeStyleElement ??= document.createElement("style");
    const { fontFamily, fontSize } = this._optionsService.rawOptions;
    const look = `${fontSize} ${fontFamily} ${colours.background.css}`;
    if (look === writtenFor) return;
    writtenFor = look;
    const shared = { _themeStyleElement: { value: sheet }, _terminalSelector: { value: ".xterm" } };
    write.call(Object.create(this, shared), colours);
  };
  first._themeStyleElement?.remove();
  first._injectCss(first._themeService.colors);
}
