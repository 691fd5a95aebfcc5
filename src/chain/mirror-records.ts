// The parts of the mirror node's replies that the harness reads. Every integer is a bigint: amounts are 64-bit.

export interface AccountRecord {
  account: string;
  evm_address: string | null;
  deleted: boolean | null;
  /** Null for an account that was made by a transfer to its EVM address and has not signed yet. */
  key: { key: string } | null;
  balance: { balance: bigint | null } | null;
}

export interface ExchangeRateRecord {
  current_rate?: { cent_equivalent: bigint; hbar_equivalent: bigint };
}

export interface Transfer {
  account: string;
  amount: bigint;
  is_approval?: boolean;
}

export interface TransactionRecord {
  transaction_id: string;
  name: string;
  result: string;
  consensus_timestamp: string;
  entity_id: string | null;
  memo_base64: string | null;
  charged_tx_fee: bigint;
  /** Above zero in a child transaction. */
  nonce?: bigint;
  transfers?: Transfer[];
  token_transfers?: (Transfer & { token_id: string })[];
  nft_transfers?: {
    token_id: string;
    sender_account_id: string | null;
    receiver_account_id: string | null;
    is_approval?: boolean;
  }[];
}

export interface ContractResultRecord {
  timestamp: string;
  result: string;
  contract_id: string | null;
  created_contract_ids?: string[] | null;
  address: string | null;
  to: string | null;
  function_parameters: string | null;
  call_result: string | null;
  error_message: string | null;
  /** Only when the result is asked for by itself. */
  logs?: { topics: string[]; data: string | null }[];
}

export interface TopicMessageRecord {
  consensus_timestamp: string;
  payer_account_id: string;
  message: string;
  chunk_info?: { initial_transaction_id: unknown; number: bigint; total: bigint } | null;
}

export interface TokenRecord {
  token_id: string;
  name: string;
  symbol: string;
  type: "FUNGIBLE_COMMON" | "NON_FUNGIBLE_UNIQUE";
  decimals: string;
  treasury_account_id: string | null;
}
