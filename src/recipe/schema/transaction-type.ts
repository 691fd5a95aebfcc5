import { z } from "zod";

/** The mirror node's names for what an ordinary account can send, by service. */
const SERVICES = {
  CONSENSUS: "CREATETOPIC DELETETOPIC SUBMITMESSAGE UPDATETOPIC",
  CONTRACT: "CALL CREATEINSTANCE DELETEINSTANCE UPDATEINSTANCE",
  CRYPTO: "APPROVEALLOWANCE CREATEACCOUNT DELETE DELETEALLOWANCE TRANSFER UPDATEACCOUNT",
  FILE: "APPEND CREATE DELETE UPDATE",
  SCHEDULE: "CREATE DELETE SIGN",
  TOKEN: `AIRDROP ASSOCIATE BURN CANCELAIRDROP CLAIMAIRDROP CREATION DELETION DISSOCIATE FEESCHEDULEUPDATE FREEZE
    GRANTKYC MINT PAUSE REJECT REVOKEKYC UNFREEZE UNPAUSE UPDATE UPDATENFTS WIPE`,
  "": "ANY ATOMICBATCH ETHEREUMTRANSACTION HOOKSTORE UTILPRNG",
};
const MIRROR_NAMES = Object.entries(SERVICES).flatMap(([service, verbs]) =>
  verbs.split(/\s+/).map((verb) => service + verb),
);

/** Where the SDK's class, less its `Transaction`, has another name. */
const SDK_NAMES: Record<string, string> = {
  ACCOUNTCREATE: "CRYPTOCREATEACCOUNT",
  CONTRACTCREATE: "CONTRACTCREATEINSTANCE",
  CONTRACTEXECUTE: "CONTRACTCALL",
  ETHEREUM: "ETHEREUMTRANSACTION",
  TOKENCREATE: "TOKENCREATION",
  TOKENDELETE: "TOKENDELETION",
  TOPICCREATE: "CONSENSUSCREATETOPIC",
  TOPICMESSAGESUBMIT: "CONSENSUSSUBMITMESSAGE",
  TRANSFER: "CRYPTOTRANSFER",
};

/** Checked here, since a misspelt type would fail every attempt. */
export const transactionType = z
  .string()
  .overwrite((written) => {
    const name = written
      .toUpperCase()
      .replace(/[^A-Z]/g, "")
      .replace(/TRANSACTION$/, "");
    return SDK_NAMES[name] ?? name;
  })
  .refine(
    (name) => MIRROR_NAMES.includes(name),
    "expected a mirror node transaction type such as CRYPTOTRANSFER, CONSENSUSSUBMITMESSAGE or TOKENMINT, or any",
  );
