import { AbiCoder, Indexed, Interface } from "ethers/abi";
import { id as keccakOfText } from "ethers/hash";
import { oneLine } from "../../core/text.ts";
import type { AbiValue, MirrorConditions } from "../../recipe/schema/chain.ts";
import { longZeroAddress } from "../evm.ts";
import type { ContractResultRecord } from "../mirror-records.ts";
import { errorSelector, eventOf, functionOf } from "./abi.ts";
import type { Observation, Scope } from "./observation.ts";

type Expected = MirrorConditions["contractCall"];
type Detail = { matches: boolean; text: string };

const ERROR_STRING_SELECTOR = "0x08c379a0";
const coder = AbiCoder.defaultAbiCoder();

export function contractCall(expected: Expected, scope: Scope): Observation[] {
  return observeCalls(expected, scope, (call) => {
    if (call.result !== "SUCCESS") return [{ matches: false, text: failureOf(call) }];
    return [returned(expected, call, scope), emitted(expected, call, scope)].filter((detail) => detail !== undefined);
  });
}

export function contractReverts(expected: MirrorConditions["contractReverts"], scope: Scope): Observation[] {
  const { reason = "" } = expected;
  const selector = errorSelector(reason);
  return observeCalls(expected, scope, (call) => {
    if (call.result === "SUCCESS") return [{ matches: false, text: "succeeded" }];
    const rightReason =
      reasonOf(call).includes(reason) || Boolean(selector && call.error_message?.startsWith(selector));
    // Running out of gas is a failure too, but it does not show that the contract refused.
    return [{ matches: call.result === "CONTRACT_REVERT_EXECUTED" && rightReason, text: failureOf(call) }];
  });
}

function observeCalls(
  expected: Expected,
  scope: Scope,
  judge: (call: ContractResultRecord) => Detail[],
): Observation[] {
  const wanted = expected.function ? functionOf(expected.function) : undefined;
  return scope.actions.flatMap(({ record, contract: call }) => {
    if (!call || isDeployment(call) || record.name === "CONTRACTCREATEINSTANCE") return [];
    const selector = (call.function_parameters ?? "0x").slice(0, 10);
    // A plain payment through the relay has a result too.
    if (selector.length < 10 && !expected.contract) return [];
    const rightFunction = !wanted || wanted.selector === selector;
    const names = [call.contract_id, call.contract_id && longZeroAddress(call.contract_id), call.address, call.to];
    const rightContract = !expected.contract || names.includes(expected.contract.toLowerCase());
    const details = rightFunction ? judge(call) : [];
    const called = `called ${wanted && rightFunction ? wanted.format() : selector} on ${call.contract_id ?? call.to}`;
    return {
      matches: rightFunction && rightContract && details.every(({ matches }) => matches),
      text: [called, details.map(({ text }) => text).join(" and ")].filter(Boolean).join(", which "),
      transactionIds: [record.transaction_id],
    };
  });
}

function isDeployment({ contract_id, created_contract_ids }: ContractResultRecord): boolean {
  return contract_id !== null && (created_contract_ids ?? []).includes(contract_id);
}

function returned(
  { function: signature, returns }: Expected,
  call: ContractResultRecord,
  scope: Scope,
): Detail | undefined {
  if (!signature || !returns) return undefined;
  const values = tryDecode(() => [...coder.decode(functionOf(signature).outputs, call.call_result ?? "0x")]);
  if (!values) return { matches: false, text: `returned ${oneLine(call.call_result ?? "nothing")}` };
  const matches = returns.every((value, index) => equals(value, values[index], scope));
  return { matches, text: `returned ${oneLine(values.join(", "))}` };
}

function emitted(
  { event: signature, eventArgs }: Expected,
  call: ContractResultRecord,
  scope: Scope,
): Detail | undefined {
  if (!signature) return undefined;
  const event = eventOf(signature);
  const logs = (call.logs ?? []).filter(({ topics }) => topics[0] === event.topicHash);
  if (logs.length === 0) return { matches: false, text: `did not emit ${event.name}` };
  if (!eventArgs) return { matches: true, text: `emitted ${event.name}` };

  const abi = new Interface([event]);
  const details = logs.map(({ data, topics }): Detail => {
    const values = tryDecode(() => abi.decodeEventLog(event, data ?? "0x", topics).toObject());
    if (!values) return { matches: false, text: `emitted ${event.name} with other parameters marked indexed` };
    const shown = Object.entries(values).map(
      ([name, value]) => `${name}: ${Indexed.isIndexed(value) ? value.hash : value}`,
    );
    const matches = Object.entries(eventArgs).every(([name, value]) => equals(value, values[name], scope));
    return { matches, text: `emitted ${event.name}(${oneLine(shown.join(", "))})` };
  });
  return details.find(({ matches }) => matches) ?? details[0];
}

function equals(expected: AbiValue, actual: unknown, { actors }: Scope): boolean {
  const text = String(expected);
  // A log keeps only the hash of an indexed string.
  if (Indexed.isIndexed(actual)) return actual.hash === keccakOfText(text);
  if (!String(actual).startsWith("0x")) return String(actual) === text;
  const actor = actors.get(text.toLowerCase());
  const spellings = actor ? [actor.evmAddress, longZeroAddress(actor.accountId)] : [text.toLowerCase()];
  return spellings.includes(String(actual).toLowerCase());
}

export function failureOf(call: ContractResultRecord): string {
  const reason = oneLine(reasonOf(call));
  return (
    (call.result === "CONTRACT_REVERT_EXECUTED" ? "reverted" : `failed with ${call.result}`) +
    (reason && ` (${reason})`)
  );
}

/** The mirror gives a reason as text or as the encoded `Error(string)`. */
function reasonOf({ error_message: message }: ContractResultRecord): string {
  if (!message?.startsWith(ERROR_STRING_SELECTOR)) return message ?? "";
  return tryDecode(() => String(coder.decode(["string"], `0x${message.slice(10)}`)[0])) ?? message;
}

/** The app wrote these bytes, so they may not fit the signature. */
function tryDecode<Value>(decode: () => Value): Value | undefined {
  try {
    return decode();
  } catch {
    return undefined;
  }
}
