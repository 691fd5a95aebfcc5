import { card } from "./card.js";

const { ports } = await (await fetch("/api/ports")).json();
document.querySelector("#ports").append(...ports.map(({ name, coast }) => card({ heading: name, note: coast })));
