import Long from "long";

// protobufjs looks for 64-bit integers in this global, and then with a `require` that the bundler cannot follow. When
// it finds neither, the SDK makes up for it and says so on standard output, which would spoil `--json`.
Object.assign(globalThis, { Long });
