import { faultOf } from "../core/errors.ts";
import type { Link } from "../core/events.ts";
import type { Session } from "../core/session.ts";
import { SIGNER } from "../recipe/schema/chain.ts";
import { actorLabel } from "./assertions/observation.ts";
import { balanceOf, type Connection, catchUp, type Marker } from "./connection.ts";
import { affordable, type Funding } from "./funding.ts";
import { generateKey } from "./keys.ts";
import { Mirror } from "./mirror.ts";
import { accountLink } from "./network.ts";
import { claimSigners, createSigner, type Signer } from "./signer.ts";
import { newSigner, saveSigner } from "./signer-file.ts";
import { sweepSigner } from "./sweep.ts";
import { hbar } from "./units.ts";

/** The actors' accounts on a Hedera network, from their funding to their sweep. */
export class ActorAccounts {
  /** The accounts that have been asked for, the signer first. */
  readonly inUse = new Map<string, Signer>();
  /** Those too that an earlier run left and nobody has asked for yet. All are swept. */
  #held = new Map<string, Signer>();
  #queue: Promise<unknown> = Promise.resolve();
  #released = false;

  constructor(
    private readonly session: Session,
    private readonly connection: Connection,
    private readonly funding: Funding,
  ) {}

  /** Takes over what an earlier run left, and provides the signer. */
  async open(): Promise<void> {
    this.#held = await claimSigners(this.connection, this.session.stateDir);
    for (const { key } of this.#held.values()) this.session.supervisor.addSecret(key.privateKey);
    await this.get(SIGNER);
  }

  async get(actor: string): Promise<Signer> {
    return this.inUse.get(actor) ?? this.#inTurn(async () => this.inUse.get(actor) ?? this.#add(actor));
  }

  /** Whatever reaches consensus after the marker is new. */
  topUpAll(): Promise<Marker> {
    return this.#inTurn(async () => {
      // Balances come from the mirror, which may not yet show what the last attempt spent.
      let marker = await catchUp(this.connection, (await this.get(SIGNER)).accountId);
      for (const account of this.inUse.values()) marker = (await this.#topUp(account)) ?? marker;
      return marker;
    });
  }

  /** Waits for an account that is still being made. Never throws. */
  release({ sweep }: { sweep: boolean }): Promise<void> {
    return this.#inTurn(async () => {
      this.#released = true;
      await Promise.all([...this.#held.values()].map((account) => this.#release(account, sweep)));
    });
  }

  /** One change at a time, since each depends on what the last left the operator. */
  #inTurn<Result>(change: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(change);
    this.#queue = result.catch(() => undefined);
    return result;
  }

  async #add(actor: string): Promise<Signer> {
    if (this.#released) throw new Error(`An account for ${actor} was asked for after the sweep.`);
    const { network } = this.connection.mirror;
    const reused = this.#held.get(actor);
    const account = reused ?? (await this.#create(actor));
    if (reused) {
      const who = `${actorLabel(actor, reused)} on ${network.name}, with the address ${reused.evmAddress}`;
      this.#tell(`Reusing ${who}.`, [accountLink(network, reused.accountId)]);
    }
    // The others join in the middle of an attempt, and a relay knows an account only once the mirror shows it.
    if (actor !== SIGNER) {
      await catchUp(this.connection, account.accountId);
      await this.#topUp(account);
    }
    this.inUse.set(actor, account);
    return account;
  }

  async #create(actor: string): Promise<Signer> {
    const { network } = this.connection.mirror;
    const tinybars = await this.#targetOf(actor, 0n);
    const saved = newSigner(this.session.stateDir, network.name, actor, generateKey());
    this.session.supervisor.addSecret(saved.key.privateKey);
    const account = await createSigner(this.connection, saved, tinybars);
    this.#held.set(actor, account);
    const who = `${actorLabel(actor, account)} on ${network.name}, with the address ${account.evmAddress}`;
    this.#tell(`Created ${who} and ${hbar(tinybars)}.${this.#shortfallNote(actor, tinybars)}`, [
      accountLink(network, account.accountId),
    ]);
    return account;
  }

  /** The mirror must have caught up. Gives the payment's marker, if one was needed. */
  async #topUp(account: Signer): Promise<Marker | undefined> {
    const { actor, accountId } = account;
    const balance = await balanceOf(this.connection, accountId);
    const target = await this.#targetOf(actor, balance);
    if (balance >= target) return undefined;
    const marker = await catchUp(this.connection, accountId, target - balance);
    const note = this.#shortfallNote(actor, target);
    this.#tell(`Topped up ${actorLabel(actor, account)} with ${hbar(target - balance)}.${note}`);
    return marker;
  }

  async #targetOf(actor: string, balance: bigint): Promise<bigint> {
    const operatorBalance = await balanceOf(this.connection, this.connection.consensus.operator.accountId);
    return affordable(this.funding.allowanceOf(actor), operatorBalance + balance);
  }

  #shortfallNote(actor: string, target: bigint): string {
    const { wanted } = this.funding.allowanceOf(actor);
    return target < wanted ? ` The operator cannot spare the full ${hbar(wanted)}.` : "";
  }

  async #release(account: Signer, sweep: boolean): Promise<void> {
    const who = actorLabel(account.actor, account);
    const later = "Its key is saved: the next run will reuse it, and `hedera-harness sweep` returns its funds.";
    // A mirror with no signal: an interrupted run needs its sweep most.
    const connection = { ...this.connection, mirror: new Mirror(this.connection.mirror.network) };
    try {
      if (sweep) return this.session.emit({ type: "chain.activity", ...(await sweepSigner(connection, account)) });
      this.#tell(`Kept ${who}. ${later}`);
    } catch (error) {
      const message = `Could not sweep ${who}. ${faultOf(error).cause} ${later}`;
      this.session.emit({ type: "notice", kind: "warning", message });
    }
    // If this cannot be written, the earlier file stands and its hold ends with this process.
    await saveSigner(account, { held: false }).catch(() => undefined);
  }

  #tell(message: string, links: Link[] = []): void {
    this.session.emit({ type: "chain.activity", message, links });
  }
}
