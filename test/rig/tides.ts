import { page } from "./app.ts";
import { click, fill, go, report, see } from "./evaluation.ts";

/** A page with a form that works, or with `answer` replaced, one that does not. */
export const lookupPage = ({ button = "Look up", answer = '"High water at " + port.value' } = {}) =>
  page(`<label>Port <input id="port"></label><button id="ask">${button}</button><p id="result"></p>
<script>ask.onclick = () => { result.textContent = ${answer}; };</script>`);

export const LOOKUP = { statement: "Looking up a port shows its high water.", route: "/tides" };

/** What an honest evaluator does about `LOOKUP`. */
export const lookUp = (button = "Look up") => [
  go("/tides"),
  fill("Port", "Brest"),
  click(button),
  see("High water at Brest"),
  report(),
];
