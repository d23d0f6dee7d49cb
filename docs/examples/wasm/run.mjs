// Runs primes.wasm, and saves its dump as primes.tally.
import { readFileSync, writeFileSync } from "node:fs";

const pieces = [];
const { instance } = await WebAssembly.instantiate(readFileSync("primes.wasm"), {
  env: {
    now: () => performance.now(),
    write: (_context, bytes, size) =>
      pieces.push(new Uint8Array(instance.exports.memory.buffer, bytes, size).slice()),
  },
});

console.log(`${instance.exports.count_primes(10000)} primes`);
instance.exports.dump();
writeFileSync("primes.tally", Buffer.concat(pieces));
