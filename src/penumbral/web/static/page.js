// The page. Each part below listens to its own controls, and draws itself from state.js.

import "./sources.js";
import "./drops.js";
import "./fields.js";
import "./columns.js";
import "./criteria.js";
import "./messages.js";
import "./result.js";
import { byId } from "./dom.js";
import { show } from "./state.js";

// The bar with Run is fixed to the window, so that no message moves it. The page leaves it room.
new ResizeObserver(() => {
  document.documentElement.style.setProperty("--bar", `${byId("bar").offsetHeight}px`);
}).observe(byId("bar"));

show();
