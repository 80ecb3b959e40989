// A page cannot send a WebSocket's own ping, nor see a pong, so these are messages.
export const PING = '{"type":"ping"}';
export const PONG = '{"type":"pong"}';
