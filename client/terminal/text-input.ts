import type { Xterm } from "./xterm.ts";

// The key code of any key that an input method has taken.
const TAKEN_KEY = 229;
/** For edits that an input method or an on-screen keyboard makes without a key. */
const EDITS: Record<string, string> = { deleteContentBackward: "\x7f", insertLineBreak: "\r" };

/**
 * Sends the text of input methods, as each piece is committed. xterm compares its text field on timers instead,
 * which repeats, drops and reorders characters when the typist is faster than the page.
 */
export function bindTextInput(element: HTMLElement, xterm: Xterm, wantsOneKey: () => boolean) {
  function before<Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ) {
    element.addEventListener(type, listener, true);
  }

  before("keydown", (event) => {
    if (event.isComposing || event.keyCode === TAKEN_KEY) event.stopPropagation();
  });
  // Android's keyboards hold letters back until the word ends. Leaving the field ends it.
  before("input", (event) => {
    if (!event.isComposing || !wantsOneKey()) return;
    xterm.blur();
    xterm.focus();
  });
  before("compositionend", (event) => {
    event.stopPropagation();
    const helper = xterm._core._compositionHelper;
    helper._isComposing = false;
    helper._compositionView.classList.remove("active");
    if (event.data) xterm.input(event.data);
  });
  // xterm sends this character itself. A shortcut stays the browser's.
  before("keypress", (event) => {
    if (!event.metaKey && (!event.ctrlKey || event.altKey)) event.preventDefault();
  });
  before("beforeinput", (event) => {
    const text = event.inputType === "insertText" ? event.data : EDITS[event.inputType];
    if (!text || event.isComposing) return;
    event.preventDefault();
    xterm.input(text);
  });
}
