export const MAX_TEXT_BYTES = 1024 * 1024;
export const MAX_TITLE_CHARS = 500;
export const MAX_LIVE_AGENTS = 128;
export const MAX_PATHS = 500;
export const MAX_STEPS = 200;
export const MAX_ROWS = 200;
export const MAX_FILE_BYTES = 100 * 1024 * 1024;
