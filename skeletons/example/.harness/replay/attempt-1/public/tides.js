import { card } from "./card.js";

const field = document.querySelector("#port");
const getJson = async (path) => (await fetch(path)).json();
const tideCard = (heading, { time, height }) => card({ heading, figure: time, note: `${height.toFixed(1)} m` });

document.querySelector("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const wanted = field.value.trim();
  const { port } = await getJson(`/api/tides?${new URLSearchParams({ port: wanted })}`);
  const cards = port
    ? [tideCard(`High water at ${port.name}`, port.high), tideCard(`Low water at ${port.name}`, port.low)]
    : [];
  document.querySelector("#tides").replaceChildren(...cards);
  document.querySelector("[role=status]").textContent = port ? "" : `No tide table for ${wanted}`;
});

const ports = await getJson("/api/ports");
document.querySelector("#known-ports").append(...ports.map(({ name }) => new Option(name)));
