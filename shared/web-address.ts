const MAX_ADDRESS_CHARS = 2000;

/** The address, if it is an http or https one. */
export function webAddress(text: string, base?: URL) {
  const url = URL.canParse(text, base) ? new URL(text, base) : undefined;
  return url?.protocol === "http:" || url?.protocol === "https:" ? url : undefined;
}

/** The same, for a text that is kept as it is written: it must need no mending, such as of spaces or slashes. */
export const exactWebAddress = (text: string) =>
  text.length <= MAX_ADDRESS_CHARS && /^https?:\/\/\S+$/i.test(text) ? webAddress(text) : undefined;
