# The funded signer of a run that got SIGKILL. The test fills in an account, so that no key is stored here.
files:
  .git/hedera-harness/root/chain-signers/<evmAddress>.json: |
    {"version":1,"network":"local","evmAddress":"<evmAddress>","createdAt":"2027-01-04T13:48:27.702Z","accountId":"<id>","privateKeyHex":"0x<secret>","holder":{"pid":11649,"identity":"00000000-0000-0000-0000-000000000000@106521"}}
