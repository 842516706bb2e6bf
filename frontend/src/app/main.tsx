// The entry point of `arde app`.

import "../styles/index.css";
import { render } from "preact";
import { App } from "./App";
import "./styles/index.css";

// The token is now in a cookie, and should be in no bookmark.
if (location.search) history.replaceState(null, "", `/${location.hash}`);
render(<App />, document.getElementById("app") as HTMLElement);
