import "./ui/theme.css";
import { render } from "solid-js/web";
import { pairFromAddress } from "./api/pairing.ts";
import { askAheadForReview } from "./review/ask-ahead.ts";
import { App } from "./shell/App.tsx";
import { mendAddress } from "./shell/mend-address.ts";
import { preloadWhenIdle } from "./ui/lazy.ts";

mendAddress();
addEventListener("popstate", mendAddress);
await pairFromAddress();
askAheadForReview();
addEventListener("hashchange", pairFromAddress);
render(App, document.getElementById("app") ?? document.body);
preloadWhenIdle();

// It keeps a copy of the page for when the server is down. All else works without it.
if (import.meta.env.PROD) navigator.serviceWorker?.register("/sw.js").catch(() => {});
