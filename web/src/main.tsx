import "./styles/tokens.css";
import "./styles/base.css";
import "./ui/ui.css";
import { render } from "preact";
import { startFeed } from "./api/feed";
import { App } from "./shell/App";

startFeed();
render(<App />, document.body.appendChild(document.createElement("div")));
