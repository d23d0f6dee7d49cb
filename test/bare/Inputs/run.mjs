// Runs a module's `main`, and prints what it writes: run.mjs FILE
import { readFileSync, writeSync } from "node:fs";

const write = (bytes, size) => writeSync(1, new Uint8Array(memory.buffer, bytes, size));
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { env: { write } });
const { memory, main } = instance.exports;
main();
