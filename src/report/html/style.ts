/** An element with a tone's class sets `--tone` and `--tint`, and each component draws with those two. */
export const STYLE = `
:root { color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --sunk: #f5f6f8; --line: #e1e4ea; --ink: #191c24; --dim: #5c6475;
  --good: #13773f; --bad: #c22b34; --warn: #92580a; --work: #5446d4;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace }
@media (prefers-color-scheme: dark) { :root {
  --page: #0e1015; --card: #171a21; --sunk: #101218; --line: #292e3a; --ink: #e7e9ef; --dim: #9aa2b4;
  --good: #56d28a; --bad: #ff8186; --warn: #f0b84f; --work: #a9a1ff } }
.good { --tone: var(--good) } .bad { --tone: var(--bad) } .warn { --tone: var(--warn) }
.work { --tone: var(--work) } .quiet { --tone: var(--dim) }
.good, .bad, .warn, .work, .quiet { --tint: color-mix(in srgb, var(--tone) 12%, var(--card)) }

* { box-sizing: border-box; margin: 0; min-width: 0 }
body { max-width: 1080px; margin: auto; padding: 32px 24px; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", "Liberation Sans", sans-serif; overflow-wrap: anywhere }
h2 { margin: 32px 0 12px; font-size: 19px; letter-spacing: -.01em }
h2 small { margin-left: 6px; font-size: 14px }
h3 { font-size: 15px }
small, .meta, .dim, .outcome { color: var(--dim); font-size: 13px; font-weight: 400 }
a { color: var(--work) }
code, pre, .diff, .sizes, .evidence { font: 12.5px/1.6 var(--mono) }
pre { margin: 8px 0; padding: 10px 12px; max-height: 26em; overflow: auto; white-space: pre-wrap;
  background: var(--sunk); border: 1px solid var(--line); border-radius: 8px }
.meta > span:not(:last-child)::after { content: "·"; margin: 0 4px 0 8px }
:focus-visible, .shot:has(:focus-visible) { outline: 2px solid var(--work); outline-offset: -2px }
nav { display: flex; flex-wrap: wrap; gap: 4px 20px; margin: 16px 4px -8px; font-size: 13px }
nav a { color: var(--dim); text-decoration: none } nav a:hover { color: var(--work) }
footer { margin-top: 32px; text-align: center }

.card { background: var(--card); border: 1px solid var(--line); border-radius: 12px; overflow: hidden }
.rows > * + * { border-top: 1px solid var(--line) }
.row, .rows > details > summary { padding: 12px 16px }
.mark { flex: none; display: inline-grid; place-items: center; width: 22px; height: 22px; border-radius: 50%;
  background: var(--tint); color: var(--tone); font-size: 12px; font-weight: 700; line-height: 1 }
.tag { padding: 1px 9px; border-radius: 99px; background: var(--tint); color: var(--tone);
  font-size: 12px; font-weight: 600; white-space: nowrap }
.marked, .checks li { display: flex; gap: 12px } .marked > div, .checks li > div, .what { flex: 1 }
.tagged { display: grid; grid-template-columns: 104px 1fr; gap: 4px 12px; place-items: baseline start }
summary { display: flex; align-items: center; gap: 12px; cursor: pointer; list-style: none }
summary::-webkit-details-marker { display: none }
summary:hover { background: var(--sunk) }
summary::after { content: ""; flex: none; width: 7px; height: 7px; margin: 0 2px; rotate: -45deg;
  border: solid var(--dim); border-width: 0 1.5px 1.5px 0 }
[open] > summary::after { rotate: 45deg }

.lead { display: grid; gap: 6px; padding: 24px 24px 20px; background: linear-gradient(115deg, var(--tint), var(--card) 85%) }
h1 { display: flex; flex-wrap: wrap; align-items: center; gap: 0 12px; margin-bottom: 6px;
  color: var(--tone); font-size: 28px; line-height: 1.25; letter-spacing: -.02em }
h1 .mark { width: 34px; height: 34px; background: var(--tone); color: var(--card); font-size: 18px }
h1 .name { color: var(--ink); font-weight: 400 }
.lead a { text-decoration: none } .lead .tag { background: var(--card); box-shadow: inset 0 0 0 1px var(--tone) }
.commit { color: var(--dim) } .commit code { color: var(--ink); font-size: 14px; user-select: all }
.figures { display: flex; flex-wrap: wrap; gap: 1px; padding-top: 1px; background: var(--line) }
.figures div { flex: 1 1 auto; min-width: 140px; white-space: nowrap; padding: 12px 24px; background: var(--card) }
dt { color: var(--dim); font-size: 13px } dd { font-size: 21px; font-weight: 600 }
.follow-up { padding: 12px 24px; border-top: 1px solid var(--line) }
.follow-up h3 { color: var(--dim); font-size: 13px; font-weight: 400 } .follow-up * + h3 { margin-top: 12px }

.step { padding: 8px 16px; background: var(--sunk); font-size: 14px } .step .tag { margin-left: 6px }
.who { flex: 0 0 168px; display: grid; line-height: 1.35 }
.attempt .outcome { flex: 0 0 148px; text-align: right }
.bars { flex: 1; min-width: 0; display: flex; flex-direction: column; gap: 3px } .bar { display: flex; gap: 3px }
.segment { flex: 0 1 84px; padding: 4px 8px; overflow: hidden; white-space: nowrap; border-radius: 6px;
  background: var(--tint); color: var(--tone); box-shadow: inset 0 -2px var(--tone); font-size: 12px; line-height: 1.35 }
.segment b { display: block; font-size: 10px; letter-spacing: .04em; text-transform: uppercase }
.checks { display: grid; gap: 8px; padding: 4px 16px 12px 50px; font-size: 14px }

.chart { margin-bottom: 12px; padding: 14px 16px }
.chart figcaption { display: flex; flex-wrap: wrap; gap: 2px 16px; align-items: baseline; margin-bottom: 8px }
.chart figcaption b { margin-right: auto } .chart figcaption span { color: var(--dim); font-size: 13px }
.chart figcaption span::before { content: ""; display: inline-block; width: 10px; height: 10px; margin-right: 6px;
  border-radius: 3px; background: var(--fill) }
.new { --fill: #e5555c } .kept { --fill: #e9ad45 } .fixed { --fill: #3bb273 }
svg { display: block; margin: auto } rect { fill: var(--fill) } line { stroke: var(--line) }
text { fill: var(--ink); font-size: 12px; font-weight: 600; text-anchor: middle }
.tick { fill: var(--dim); font-weight: 400 }
.inside { padding: 0 16px 12px 50px }
.beside { display: flex; gap: 8px 20px; align-items: start } .beside > :first-child { flex: 1 }
.beside > .shot, .shots { flex: 0 0 240px } .shots { display: flex; flex-wrap: wrap; gap: 6px }
.shots .shot { flex: 1 1 100px }
h3 code { color: var(--dim); font-size: 13px }
.evidence { margin: 8px 0; padding: 0 0 0 12px; border-left: 2px solid var(--line); color: var(--dim); list-style: none }

.gallery { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(280px, 100%), 1fr)); gap: 12px }
.route figcaption { padding: 12px 16px } .route .shot { border-width: 0 0 1px; border-radius: 0 }
.shot { position: relative; display: block; aspect-ratio: 16 / 9; overflow: hidden; cursor: zoom-in;
  background: var(--sunk); border: 1px solid var(--line); border-radius: 8px }
.shot input { position: absolute; opacity: 0 }
.shot img { position: absolute; width: 100%; height: 100%; object-fit: cover; object-position: left top }
.shot :checked + span { position: fixed; inset: 0; z-index: 1; display: flex; padding: 3vmin; overflow: auto;
  background: #000c; cursor: zoom-out }
.shot :checked + span img { position: static; width: auto; height: auto; max-width: 100%; margin: auto }
.absent { display: grid; place-items: center; padding: 16px; color: var(--dim); font-size: 13px; cursor: auto }
.beside .absent { aspect-ratio: auto }

.files { display: grid; gap: 6px; padding: 0 16px 12px }
.file { border: 1px solid var(--line); border-radius: 8px; overflow: hidden }
.file > summary, .file > p { display: flex; gap: 12px; padding: 6px 12px; background: var(--sunk) }
.file > p { padding-right: 35px }
.sizes { flex: none } .sizes span { color: var(--tone) }
.diff { overflow-x: auto; tab-size: 2 }
.diff > div { width: max-content; min-width: 100%; border-top: 1px solid var(--line) }
.diff [data-n] { display: block; padding-right: 12px; white-space: pre; text-decoration: none }
.diff [data-n]::before { content: attr(data-n); display: inline-block; width: 5ch; margin-right: 2ch;
  color: var(--dim); text-align: right }
ins { background: color-mix(in srgb, var(--good) 13%, transparent) }
del { background: color-mix(in srgb, var(--bad) 13%, transparent) }

.table { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; overflow-wrap: normal }
th, td { padding: 8px 16px; text-align: left } td { border-top: 1px solid var(--line) }
th { color: var(--dim); font-size: 13px; font-weight: 400 }
tr > :nth-child(n + 3) { text-align: right } tfoot { font-weight: 600 }

@media (max-width: 760px) {
  body { padding: 12px } h1 { font-size: 23px }
  .lead, .follow-up { padding: 16px } .figures div { flex-basis: 45%; padding: 10px 16px; white-space: normal }
  dd { font-size: 18px } dd small { white-space: nowrap } .commit code { font-size: 12px }
  .attempt summary, .finding summary { flex-wrap: wrap; gap: 6px 12px }
  .who { flex: 1 } .attempt .outcome { flex: none; font-size: 12px }
  .bars { order: 1; flex-basis: 100% } .segment { flex-basis: 76px; padding: 4px 6px }
  .finding .outcome { order: 1; flex-basis: 100%; padding-left: 34px }
  .chart figcaption b { flex-basis: 100% } #changes summary > code:not(.what) { display: none }
  .checks, .inside { padding-left: 16px } .tagged { grid-template-columns: 1fr }
  .beside { flex-direction: column; align-items: stretch } .beside > .shot, .shots { flex: none }
  table, th { font-size: 12px } th, td { padding: 8px 6px } tr > :first-child { padding-left: 12px }
}
`;
