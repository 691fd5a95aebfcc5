// A mirror node's REST API over the ledger. Like the real one, it lags, caches, pages and refuses unknown parameters.
import { createServer } from "node:http";
import { stringify } from "lossless-json";
import {
  accountShape,
  contractResultShape,
  holdingShape,
  messageShape,
  tokenShape,
  transactionShape,
} from "./mirror-shapes.ts";

const PAGED = ["limit", "order", "skip"];
/** The path, the seconds for which the real mirror keeps a successful reply, and the parameters that it takes. */
const ENDPOINTS = [
  [/^accounts\/[^/]+$/, 2, ["limit", "order", "timestamp", "transactions"]],
  [/^accounts\/.+\/(tokens|nfts)$/, 1, [...PAGED, "token.id"]],
  [/^contracts\/results$/, 10, [...PAGED, "timestamp", "from"]],
  [/^(contracts\/results|transactions)\/.+$/, 600, []],
  [/^network\/exchangerate$/, 60, []],
  [/^tokens\/[^/]+$/, 5, []],
  [/^topics\/.+\/messages$/, 1, [...PAGED, "timestamp"]],
  [/^transactions$/, 2, [...PAGED, "timestamp", "account.id"]],
];
const COMPARISONS = { eq: (a, b) => a === b, gt: (a, b) => a > b, gte: (a, b) => a >= b, lte: (a, b) => a <= b };

function inTime(records, query) {
  const bounds = query.getAll("timestamp").map((bound) => /^(?:(\w+):)?(\d{1,10})(?:\.(\d{1,9}))?$/.exec(bound));
  return records.filter(({ nanos }) =>
    bounds.every(([, comparison = "eq", seconds, fraction = ""]) =>
      COMPARISONS[comparison](nanos, BigInt(seconds + fraction.padEnd(9, "0"))),
    ),
  );
}

function involves({ payer, transfers, tokenTransfers, nftTransfers }, id) {
  const nftParties = nftTransfers.flatMap((transfer) => [transfer.sender_account_id, transfer.receiver_account_id]);
  return [payer, ...[...transfers, ...tokenTransfers].map(({ account }) => account), ...nftParties].includes(id);
}

/** A reply, or `[field, rows]` for a list, or nothing for a 404. */
function answer({ accounts, tokens, records }, [collection, id, part], query, centsPerHbar) {
  if (id === "exchangerate")
    return centsPerHbar && { current_rate: { cent_equivalent: centsPerHbar * 30_000, hbar_equivalent: 30_000 } };
  const find = (name) =>
    accounts.get(name) ?? [...accounts.values()].find((one) => one.evmAddress === name && !one.deleted);
  const ordered = (rows) => (query.get("order") === "asc" ? inTime(rows, query) : inTime(rows, query).toReversed());
  const account = collection === "accounts" && find(id);
  if (account && !part) return accountShape(account);
  if (account && part === "tokens")
    return ["tokens", [...account.holdings].map(([token, held]) => holdingShape(tokens.get(token), held))];
  if (account && part === "nfts") {
    const token_id = query.get("token.id");
    return [
      "nfts",
      account.holdings.get(token_id).map((serial_number) => ({ account_id: account.id, token_id, serial_number })),
    ];
  }
  if (collection === "tokens" && tokens.has(id)) return tokenShape(tokens.get(id));
  if (collection === "topics") {
    const messages = records.filter((record) => record.message && record.entity === id);
    return ["messages", inTime(messages, query).map((record) => messageShape(record, messages.indexOf(record)))];
  }
  if (collection === "transactions" && id) {
    const transactions = records.filter((record) => record.id === id).map(transactionShape);
    return transactions.length > 0 && { transactions };
  }
  if (collection === "transactions") {
    const party = query.get("account.id");
    return [
      "transactions",
      ordered(records.filter((record) => !party || involves(record, party))).map(transactionShape),
    ];
  }
  if (collection === "contracts" && part) {
    const record = records.find((one) => one.id === part && one.contract);
    return record && { ...contractResultShape(record), logs: record.contract.logs ?? [] };
  }
  if (collection === "contracts") {
    const sender = find(query.get("from"));
    return [
      "results",
      ordered(records.filter(({ contract }) => contract && contract.sender === sender?.id)).map(contractResultShape),
    ];
  }
}

/** `intercept(path)` may return an HTTP status to fail with. `lagMs: Infinity` stops it importing. */
export async function startMirror(ledger) {
  const mirror = { lagMs: 0, pageSize: 100, centsPerHbar: 12, intercept: () => undefined, requests: [] };
  /** By the URL exactly as it was sent. */
  const cache = new Map();
  const server = createServer((request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, "http://localhost");
    const [, seconds, parameters] = ENDPOINTS.find(([path]) => path.test(pathname.replace("/api/v1/", ""))) ?? [];
    const write = (status, text) => response.writeHead(status, { "content-type": "application/json" }).end(text);
    const fail = (status, message) => write(status, stringify({ _status: { messages: [{ message }] } }));
    const send = (body) => {
      cache.set(request.url, { text: stringify(body), expiresAt: Date.now() + seconds * 1000 });
      write(200, cache.get(request.url).text);
    };
    mirror.requests.push(request.url);
    const outage = mirror.intercept(pathname);
    if (outage) return fail(outage, "Unavailable");
    if (cache.get(request.url)?.expiresAt > Date.now()) return write(200, cache.get(request.url).text);
    if (!parameters) return fail(404, "Not found");
    const unknown = [...query.keys()].find((name) => !parameters.includes(name));
    if (unknown) return fail(400, `Unknown query parameter: ${unknown}`);
    const limits = query.getAll("limit").map(Number);
    if (!limits.every((limit) => limit >= 1 && limit <= 100)) return fail(400, "Invalid parameter: limit");

    const { state } = ledger.history.findLast(({ at }) => at === 0 || at <= Date.now() - mirror.lagMs);
    const found = answer(state, pathname.split("/").slice(3), query, mirror.centsPerHbar);
    if (!Array.isArray(found)) return found ? send(found) : fail(404, "Not found");
    // The real cursor is a timestamp or an id. Clients only follow the link, and a full last page has one too.
    const skip = Number(query.get("skip"));
    const size = Math.min(limits.at(-1) ?? 25, mirror.pageSize);
    const rows = found[1].slice(skip, skip + size);
    query.set("skip", String(skip + size));
    send({ [found[0]]: rows, links: { next: rows.length === size ? `${pathname}?${query}` : null } });
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => server.close().closeAllConnections();
  return Object.assign(mirror, { url: `http://127.0.0.1:${server.address().port}`, close });
}
