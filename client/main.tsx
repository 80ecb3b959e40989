import "./ui/theme.css";
import { render } from "solid-js/web";
import { pairFromAddress } from "./api/pairing.ts";
import { askAheadForReview } from "./review/ask-ahead.ts";
import { App } from "./shell/App.tsx";

await pairFromAddress();
askAheadForReview();
addEventListener("hashchange", pairFromAddress);
render(App, document.getElementById("app") ?? document.body);
