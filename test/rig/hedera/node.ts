// A consensus node on real gRPC. It decodes each transaction, verifies its signatures and applies it to the ledger.
import { createPublicKey, verify } from "node:crypto";
import { promisify } from "node:util";
import { status as grpcStatus, Server, ServerCredentials } from "@grpc/grpc-js";
import { proto } from "@hiero-ledger/proto";
import { computeAddress, keccak256, SigningKey } from "ethers";
import { FEE, Refused } from "./ledger.ts";

const CODES = { ...proto.ResponseCodeEnum, UNKNOWN_TO_THE_SDK: 9999 };
const SUBMISSION_PATHS = [
  ...["createAccount", "cryptoTransfer", "cryptoDelete"].map((method) => `CryptoService/${method}`),
  "TokenService/rejectToken",
  "TokenService/createToken",
  "ConsensusService/submitMessage",
];

const hex = (bytes) => Buffer.from(bytes).toString("hex");
const big = (long) => BigInt(String(long ?? 0));
const idOf = (id) => `0.0.${id.accountNum ?? id.tokenNum ?? id.topicNum}`;
const validStartOf = ({ transactionValidStart: { seconds, nanos } }) => `${seconds}.${String(nanos).padStart(9, "0")}`;
const transactionIdOf = (id) => `${idOf(id.accountID)}-${validStartOf(id).replace(".", "-")}`;

function isValid({ pubKeyPrefix, ed25519, ECDSASecp256k1 }, bytes) {
  if (ed25519?.length) {
    const jwk = { kty: "OKP", crv: "Ed25519", x: Buffer.from(pubKeyPrefix).toString("base64url") };
    return verify(null, bytes, createPublicKey({ key: jwk, format: "jwk" }), ed25519);
  }
  const [r, s] = [ECDSASecp256k1.subarray(0, 32), ECDSASecp256k1.subarray(32)].map((half) => `0x${hex(half)}`);
  const signer = (v) => SigningKey.computePublicKey(SigningKey.recoverPublicKey(keccak256(bytes), { r, s, v }), true);
  return [27, 28].some((v) => signer(v) === `0x${hex(pubKeyPrefix)}`);
}

/** By the body's field: the mirror's name for it, and its effect. `signed(key)` refuses unless that key signed. */
const OPERATIONS = {
  cryptoCreateAccount: [
    "CRYPTOCREATEACCOUNT",
    ({ key, alias, initialBalance, maxAutomaticTokenAssociations }, { ledger, record, signed }) => {
      const owner = { type: "ECDSA_SECP256K1", hex: hex(key.ECDSASecp256k1) };
      const evmAddress = `0x${hex(alias)}`;
      if (evmAddress !== computeAddress(`0x${owner.hex}`).toLowerCase()) throw new Refused("INVALID_ALIAS_KEY");
      signed(owner);
      if (ledger.account(record.payer).balance < big(initialBalance) + FEE)
        throw new Refused("INSUFFICIENT_PAYER_BALANCE");
      record.entity = ledger.addAccount({ key: owner, evmAddress, associations: maxAutomaticTokenAssociations });
      ledger.moveHbar(record, record.payer, -big(initialBalance));
      ledger.moveHbar(record, record.entity, big(initialBalance));
    },
  ],
  cryptoTransfer: [
    "CRYPTOTRANSFER",
    ({ transfers: { accountAmounts } }, { ledger, record, signed }) => {
      if (accountAmounts.reduce((sum, { amount }) => sum + big(amount), 0n) !== 0n)
        throw new Refused("INVALID_ACCOUNT_AMOUNTS");
      for (const { accountID, amount } of accountAmounts) {
        if (big(amount) < 0n) signed(ledger.living(idOf(accountID)).key);
        ledger.moveHbar(record, idOf(accountID), big(amount));
      }
      if (ledger.account(record.payer).balance < FEE) throw new Refused("INSUFFICIENT_ACCOUNT_BALANCE");
    },
  ],
  cryptoDelete: [
    "CRYPTODELETE",
    ({ deleteAccountID, transferAccountID }, { ledger, record, signed }) => {
      signed(ledger.living(idOf(deleteAccountID)).key);
      ledger.deleteAccount(record, idOf(deleteAccountID), idOf(transferAccountID));
    },
  ],
  tokenReject: [
    "TOKENREJECT",
    ({ owner, rejections }, { ledger, record, signed }) => {
      const account = ledger.living(idOf(owner));
      signed(account.key);
      if (rejections.length > 10) throw new Refused("TOKEN_REFERENCE_LIST_SIZE_LIMIT_EXCEEDED");
      for (const { fungibleToken, nft } of rejections) {
        const { id, treasury } = ledger.token(idOf(fungibleToken ?? nft.token_ID));
        if (treasury === account.id) throw new Refused("ACCOUNT_IS_TREASURY");
        const held = account.holdings.get(id);
        if (nft) {
          ledger.moveNft(record, id, Number(big(nft.serialNumber)), account.id, treasury);
        } else {
          ledger.moveToken(record, id, account.id, -held);
          ledger.moveToken(record, id, treasury, held);
        }
      }
    },
  ],
  tokenCreation: [
    "TOKENCREATION",
    ({ name, symbol, decimals, initialSupply, treasury }, { ledger, record, signed }) => {
      signed(ledger.living(idOf(treasury)).key);
      ledger.createToken(record, { name, symbol, decimals, supply: big(initialSupply), treasury: idOf(treasury) });
    },
  ],
  consensusSubmitMessage: [
    "CONSENSUSSUBMITMESSAGE",
    ({ topicID, message, chunkInfo }, { record }) => {
      record.entity = idOf(topicID);
      record.message = Buffer.from(message);
      record.chunk = chunkInfo && { ...chunkInfo, validStart: validStartOf(chunkInfo.initialTransactionID) };
    },
  ],
};

/**
 * `intercept(name)` may return a precheck code to answer with, or one of two ways to lose the answer to a transaction
 * that does go through: `drop` fails the call, and `hang` never answers.
 */
export async function startNode(ledger) {
  const receipts = new Map();
  const node = { intercept: () => undefined, submissions: [] };

  function submit(request) {
    const { bodyBytes, sigMap } = proto.SignedTransaction.decode(
      proto.Transaction.decode(request).signedTransactionBytes,
    );
    const body = proto.TransactionBody.decode(bodyBytes);
    const [name, apply] = OPERATIONS[body.data];
    const id = transactionIdOf(body.transactionID);
    const payer = ledger.account(idOf(body.transactionID.accountID));
    node.submissions.push(name);
    const interception = node.intercept(name);
    if (interception && interception in CODES) return interception;

    const signers = sigMap.sigPair.filter((pair) => isValid(pair, bodyBytes)).map((pair) => hex(pair.pubKeyPrefix));
    if (!payer || payer.deleted) return "PAYER_ACCOUNT_NOT_FOUND";
    if (!signers.includes(payer.key.hex)) return "INVALID_SIGNATURE";
    if (payer.balance < FEE) return "INSUFFICIENT_PAYER_BALANCE";
    if (receipts.has(id)) return "DUPLICATE_TRANSACTION";
    const signed = (key) => {
      if (!signers.includes(key.hex)) throw new Refused("INVALID_SIGNATURE");
    };
    const done = ledger.transact({ payer: payer.id, name, id, memo: body.memo }, (record) =>
      apply(body[body.data], { ledger, record, signed }),
    );
    receipts.set(id, done);
    return interception || "OK";
  }

  function receipt(request) {
    const record = receipts.get(transactionIdOf(proto.Query.decode(request).transactionGetReceipt.transactionID));
    const created = record?.name === "CRYPTOCREATEACCOUNT" && record.entity;
    return {
      header: { nodeTransactionPrecheckCode: record ? CODES.OK : CODES.RECEIPT_NOT_FOUND },
      receipt: {
        status: CODES[record?.result],
        accountID: created ? { accountNum: Number(created.slice(4)) } : undefined,
      },
    };
  }

  const server = new Server();
  const same = (bytes) => Buffer.from(bytes);
  const serve = (path, handler) => server.register(`/proto.${path}`, handler, same, same, "unary");
  for (const path of SUBMISSION_PATHS) {
    serve(path, ({ request }, reply) => {
      const code = submit(request);
      if (code === "drop") reply({ code: grpcStatus.UNAVAILABLE });
      else if (code !== "hang")
        reply(null, proto.TransactionResponse.encode({ nodeTransactionPrecheckCode: CODES[code] }).finish());
    });
  }
  serve("CryptoService/getTransactionReceipts", ({ request }, reply) =>
    reply(null, proto.Response.encode({ transactionGetReceipt: receipt(request) }).finish()),
  );
  const port = await promisify(server.bindAsync).call(server, "127.0.0.1:0", ServerCredentials.createInsecure());
  return Object.assign(node, { address: `127.0.0.1:${port}`, close: () => server.forceShutdown() });
}
