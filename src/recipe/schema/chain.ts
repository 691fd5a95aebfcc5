import { z } from "zod";
import { NETWORKS } from "../networks.ts";
import { flag, list, namedCommand, positiveInteger, positiveNumber, regex, text, workspacePath } from "./fields.ts";
import { transactionType } from "./transaction-type.ts";

// Parsed assertions are saved in proofs and parsed again, so every output here is JSON and is also a valid input.

const ENTITY_ID = /^\d+\.\d+\.\d+$/;
const entityId = z.string().regex(ENTITY_ID, "expected an id such as 0.0.1234");

/** The actor that deploys, and that acts unless another is named. */
export const SIGNER = "signer";
export const MOST_ACTORS = 8;
const NAME = "[a-zA-Z][\\w-]{0,31}";
const NAME_HINT = "expected a name such as alice";
export const actorName = z
  .string(NAME_HINT)
  .regex(new RegExp(`^${NAME}$`), NAME_HINT)
  .toLowerCase();

const ID_OR_ADDRESS = "\\d+\\.\\d+\\.\\d+|0x[0-9a-fA-F]{40}";
const ADDRESS_HINT = "expected an id such as 0.0.1234, an EVM address, signer, or an actor's name";
const address = z.string(ADDRESS_HINT).regex(new RegExp(`^(${ID_OR_ADDRESS}|${NAME})$`), ADDRESS_HINT);
const CONTRACT_HINT = "expected an id such as 0.0.1234, or an EVM address";
const contract = z.string(CONTRACT_HINT).regex(new RegExp(`^(${ID_OR_ADDRESS}|${SIGNER})$`), CONTRACT_HINT);

const exact = z
  .number()
  .refine((value) => Math.abs(value) <= Number.MAX_SAFE_INTEGER, "put a number this large in quotes to keep it exact");
const decimal = z.union([exact, z.string().regex(/^[-+]?\d+(\.\d+)?$/, "expected a number such as 2.5")]);
/** In HBAR or in whole tokens, not in their smallest units. */
const amount = z.union([
  decimal,
  conditions({ atLeast: decimal.optional(), atMost: decimal.optional() }).refine(
    (range) => (range.atLeast ?? range.atMost) !== undefined,
    "give atLeast, atMost or both",
  ),
]);
export type Amount = z.output<typeof amount>;

const abiValue = z.union([z.string(), exact, z.boolean()]);
export type AbiValue = z.output<typeof abiValue>;
const signature = z.string().regex(/^[^()]+\(.*\)/s, "expected a Solidity signature such as vote(uint256)");

/** An unknown key is an error here, not a warning: a misspelt condition would make the assertion easier to pass. */
function conditions<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape> {
  const unknown = z.unknown().refine(() => false, `unknown condition. Expected ${Object.keys(shape).join(", ")}`);
  return z.object(shape).catchall(unknown) as z.ZodObject<Shape>;
}

const call = { contract: contract.optional(), function: signature.optional() };
const kinds = {
  transaction: z.preprocess(
    (value) => (typeof value === "string" ? { type: value } : value),
    conditions({ type: transactionType, memo: text.optional(), atLeast: positiveInteger.optional() }),
  ),
  topicMessage: conditions({
    topic: entityId.optional(),
    contains: list(text).optional(),
    matches: regex.optional(),
  }),
  tokenCreated: conditions({
    name: text.optional(),
    symbol: text.optional(),
    type: z.enum(["fungible", "nft"]).optional(),
  }),
  tokenMinted: conditions({ token: text.optional(), amount: amount.optional() }),
  tokenTransferred: conditions({ token: text.optional(), to: address.optional(), amount: amount.optional() }),
  balanceChange: conditions({ account: address.optional(), token: text.optional(), by: amount }),
  contractCall: conditions({
    ...call,
    returns: list(abiValue).optional(),
    event: signature.optional(),
    eventArgs: z.record(z.string(), abiValue).optional(),
  }),
  contractReverts: conditions({ ...call, reason: text.optional() }),
};
export type MirrorConditions = { [Kind in keyof typeof kinds]: z.output<(typeof kinds)[Kind]> };

const oneOfKinds = z.strictObject({ ...kinds, as: actorName }).partial();
const KIND_HINT = `expected exactly one of ${Object.keys(kinds).join(", ")}`;
const hasOneKind = (assertion: object): boolean => Object.keys(kinds).filter((kind) => kind in assertion).length === 1;

/** Something that an actor must have done: the one named in `as`, or else the signer. */
export const mirrorAssertion = oneOfKinds.refine(hasOneKind, KIND_HINT);
export type MirrorAssertion = z.output<typeof mirrorAssertion>;

/** `from` names the first increment or task in which it must hold. */
const recipeAssertion = oneOfKinds
  .extend({ name: text.optional(), from: workspacePath.optional() })
  .refine(hasOneKind, KIND_HINT);

const variableName = z
  .string()
  .regex(
    /^(?![0-9a-fA-F]{64})[A-Za-z_]\w*$/,
    "expected the name of an environment variable, such as HEDERA_OPERATOR_KEY, and not its value",
  );

const NO_MAINNET = "mainnet is refused: the harness hands a funded key to code that an agent wrote";
const notMainnet = (value: string): boolean => !/mainnet/i.test(value);

/** The `chainValidation` block of a recipe, when it is enabled. */
export const chainValidation = z.strictObject({
  enabled: flag.optional(),
  network: z.enum(NETWORKS, {
    error: (issue) => (notMainnet(String(issue.input)) ? "expected evm, testnet or local" : NO_MAINNET),
  }),
  /** The defaults are Solo's. */
  local: z
    .strictObject({
      node: z
        .string()
        .regex(/^[\w.-]+:\d+$/, "expected a host and port, such as 127.0.0.1:35211")
        .refine(notMainnet, NO_MAINNET)
        .default("127.0.0.1:35211"),
      nodeAccountId: entityId.default("0.0.3"),
      mirror: z
        .url({ protocol: /^https?$/, error: "expected a URL, such as http://127.0.0.1:38081" })
        .refine(notMainnet, NO_MAINNET)
        .default("http://127.0.0.1:38081"),
      relay: z
        .url({ protocol: /^https?$/, error: "expected a URL, such as http://127.0.0.1:37546" })
        .refine(notMainnet, NO_MAINNET)
        .default("http://127.0.0.1:37546"),
    })
    .prefault({}),
  operator: z
    .strictObject({ accountIdEnv: variableName, privateKeyEnv: variableName })
    .default({ accountIdEnv: "HEDERA_OPERATOR_ID", privateKeyEnv: "HEDERA_OPERATOR_KEY" }),
  /** The default depends on the network. */
  fundingHbar: positiveNumber.optional(),
  sweepBack: flag.default(true),
  expose: z
    .strictObject({
      browserLocalStorageKey: text.default("burnerWallet.pk"),
      envVars: list(variableName).default([]),
      serverEnv: z
        .record(variableName, z.enum(["accountId", "evmAddress", "privateKey", "privateKeyDer", "rpcUrl"]))
        .default({}),
    })
    .prefault({}),
  /** `after` names the command that the deploy follows. */
  deploy: z.strictObject({ commands: list(namedCommand).default([]), after: text.optional() }).prefault({}),
  assertions: list(recipeAssertion).default([]),
});
export type ChainConfig = z.output<typeof chainValidation>;
