import { createHash } from "node:crypto";

/** The start of the SHA-256 of each key in lower-case hex, so that no scanner takes this package for a leak. */
const DIGESTS = [
  // Hardhat and Anvil: the first 20 accounts of "test test … junk".
  "bc1a50966c 8335c55334 b26ab6529d 64034b44c5 4d3e46eec8 0aedba9d58 28e543d375 f070994a85 38e69fdd19 967f21586c",
  "0b33e01321 84bc109b3d 85bde54805 f1513114f6 5330d388af a2e06155cb 4a67d7a0d8 b08bdfde99 cf1fc66f85 100546a8b0",
  // Ganache with --deterministic: its phrase, and its 10 accounts.
  "9c5d0a6656",
  "5785921855 30e55f5463 70b801afae 0bc9fde2b0 f51c2c795f 6dea34b661 faeb1dab5a 196fbadca8 ecd5e9d0b0 3fd5610ee0",
  // The same for the Ganache app's first default, "candy maple … treat".
  "b83e96417f",
  "f24167accb 07f935b61d e4f1734df0 7d1b5fc238 33f532fd39 728383dec6 664b73b16a e4639de7f0 98a38f6dad c15f3d9dfd",
  // hiero-ledger/hiero-local-node: the keys in its .env, src/configuration and README.
  "b7a99b0ad3 3f841b422f e6aa0e49cd 1f1d8e9c62 abef70e723 3d21d8a558 ba110ae9f9 3f10f745ee 4670a9c20a c85d9f7f04",
  "2e61624c33 45a11f93ca 76d53a8637 5656052584 b0befee8a2 eb0352922a b43b7f2511 cd5a594ef7 962d4e383b 71c350910e",
  "17a1bb6c58 636baa4f39 64a65d2b59 9734bc791d 37d00b2c19 1c7a2e8dd7 a5fdf6758d bddf3f0ced 805602312e 4ed039318b",
  "770c60796a 1f58573dec f894b486ed ee260a959e 61d092e345 f4dc92419f 9b5e0646ec 454ba5ea1e 0bc38ab40c 3ae0fe0032",
  "014e1373a4 c051e81831 733b70c1be a76e6e06f7 d68cfe9c16 5e93848b86 be64501d77 9aaa561029 e18bc83a7a 66e20f0433",
  "7e31ce6f3b 9341f2544c 53b5596764 6482351646 8df2f4af6e c91225595b dacfd99d60 a1046773fd",
];
const PUBLISHED = new Set(DIGESTS.join(" ").split(" "));

/** Whether a local test network publishes this key (64 hex digits) or recovery phrase. */
export function isPublished(secret: string): boolean {
  return PUBLISHED.has(createHash("sha256").update(secret.toLowerCase()).digest("hex").slice(0, 10));
}
