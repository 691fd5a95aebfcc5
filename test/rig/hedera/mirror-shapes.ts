// The ledger's entries as the mirror node's OpenAPI file describes them, with every field that it requires.
import { NODE, timestampOf } from "./ledger.ts";

const base64 = (bytes) => Buffer.from(bytes).toString("base64");
const notApproved = (transfers) => transfers.map((transfer) => ({ ...transfer, is_approval: false }));
export const longZero = (id) => `0x${Number(id.slice(4)).toString(16).padStart(40, "0")}`;
const amountOf = (held) => held.length ?? held;

export const accountShape = (account) => ({
  account: account.id,
  alias: null,
  auto_renew_period: 7_776_000,
  balance: {
    balance: account.balance,
    timestamp: null,
    tokens: [...account.holdings].map(([token_id, held]) => ({ token_id, balance: amountOf(held) })),
  },
  created_timestamp: null,
  decline_reward: false,
  delegation_address: null,
  deleted: account.deleted ?? false,
  ethereum_nonce: 0,
  evm_address: account.evmAddress ?? longZero(account.id),
  expiry_timestamp: null,
  key: account.key && !account.hollow ? { _type: account.key.type, key: account.key.hex } : null,
  max_automatic_token_associations: account.associations ?? 0,
  memo: "",
  receiver_sig_required: false,
  staked_account_id: null,
  staked_node_id: null,
  stake_period_start: null,
  transactions: [],
  links: { next: null },
});

export const holdingShape = (token, held) => ({
  automatic_association: true,
  balance: amountOf(held),
  created_timestamp: null,
  decimals: token.decimals,
  freeze_status: "NOT_APPLICABLE",
  kyc_status: "NOT_APPLICABLE",
  token_id: token.id,
});

export const tokenShape = (token) => ({
  token_id: token.id,
  name: token.name,
  symbol: token.symbol,
  decimals: String(token.decimals),
  deleted: false,
  pause_status: token.paused ? "PAUSED" : "NOT_APPLICABLE",
  treasury_account_id: token.treasury,
  type: token.nft ? "NON_FUNGIBLE_UNIQUE" : "FUNGIBLE_COMMON",
});

export const transactionShape = (record) => ({
  charged_tx_fee: record.fee,
  consensus_timestamp: timestampOf(record.nanos),
  entity_id: record.entity ?? null,
  memo_base64: base64(record.memo),
  name: record.name,
  nft_transfers: notApproved(record.nftTransfers),
  node: record.nonce ? null : NODE,
  nonce: record.nonce,
  result: record.result,
  scheduled: false,
  staking_reward_transfers: [],
  token_transfers: notApproved(record.tokenTransfers),
  transaction_id: record.id,
  transfers: notApproved(record.transfers),
});

export const messageShape = ({ chunk, payer, nanos, message, entity }, index) => ({
  chunk_info: chunk
    ? {
        initial_transaction_id: {
          account_id: payer,
          nonce: 0,
          scheduled: false,
          transaction_valid_start: chunk.validStart,
        },
        number: chunk.number,
        total: chunk.total,
      }
    : null,
  consensus_timestamp: timestampOf(nanos),
  message: base64(message),
  payer_account_id: payer,
  running_hash: base64("hash"),
  running_hash_version: 3,
  sequence_number: index + 1,
  topic_id: entity,
});

export const contractResultShape = ({ contract, nanos, result }) => ({
  address: longZero(contract.id),
  call_result: contract.output ?? "0x",
  contract_id: contract.id,
  created_contract_ids: contract.deployed ? [contract.id] : [],
  error_message: contract.error ?? null,
  from: longZero(contract.sender),
  function_parameters: contract.input,
  result,
  status: result === "SUCCESS" ? "0x1" : "0x0",
  timestamp: timestampOf(nanos),
  to: longZero(contract.id),
});
