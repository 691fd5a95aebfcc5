/** A page with a decoy for each way in which a target could be mistaken. */
export const FORM = `<!doctype html><title>Form</title>
<h1>Look up</h1><p>The tide tables of the whole coast</p>
<form onsubmit="event.preventDefault(); setTimeout(() => say('High water at ' + port.value + ' in ' + unit.value), 150)">
  <label>Port of departure <input></label>
  <label for=port>Port</label><input id=port>
  <input placeholder="Notes for the skipper" id=notes>
  <label>Unit <select id=unit><option value=m>Metres<option value=ft>Feet</select></label>
  <label><input type=checkbox onchange="book.disabled = !this.checked"> Accept the terms</label>
  <button hidden>Look up</button><button type=button>Look up later</button><button>Look up</button>
</form>
<button id=book disabled>Book</button>
<button onclick="say('First gone')">Remove</button><button onclick="confirm('Sure?') && say('Second gone')">Remove</button>
<div onmouseover="say('Springs')">What's "this" (really)?</div><i data-id=7 onclick="say('Icon')">*</i>
<button onclick="this.disabled = true; say('Asking'); fetch('/').then(() => say('Answered'))">Ask</button>
<button onclick="say('Blink'); setTimeout(() => say('Still'))">Flash</button>
<a href="/?from=form&page=2">Home</a><output></output>
<script>const say = (text) => { document.querySelector("output").textContent = text; };</script>`;

/** Passes on that page, at /form. */
export const TOUR = [
  { fill: "Port", with: "Brest" },
  { see: "Port", value: "Brest" },
  { select: "Unit", with: "Feet" },
  { click: "Look up" },
  { see: "high water at Brest in ft" },
  { fill: "notes", with: 12 },
  { fill: "Port", with: "Cork" },
  { press: "Enter", in: "Port" },
  { see: "High water at Cork" },
  { "not see": "Brest" },
  { see: "Book", enabled: false },
  { check: "Accept the terms" },
  { see: "Book", role: "button", enabled: true },
  { uncheck: "terms" },
  { click: "Remove", role: "button", nth: 2, dialog: "accept" },
  { see: "Second gone" },
  { hover: `What's "this" (really)?` },
  { see: "Springs" },
  { click: "[data-id='7']", by: "selector" },
  { see: "Icon" },
  { notSee: "Springs", role: "heading" },
  { see: "Remove", count: 2 },
  { see: "Look up", role: "button", count: 1 },
  { see: "form button", by: "selector", count: 2 },
  { order: ["Port of departure", "Unit", "Book"] },
  { click: "Ask", hold: true },
  { notSee: "Answered" },
  { see: "Asking" },
  { see: "Ask", enabled: false },
  { release: true },
  { see: "Answered" },
  { click: "Flash" },
  { see: "Still" },
  { saw: "Blink" },
  { reload: true },
  { notSee: "Still" },
  { click: "Home" },
  { URL: "/?page=2" },
  { back: true },
  { url: "/form" },
  { "go to": "/" },
  { see: "Tide tables for the coast", role: "heading" },
];
