// SHA-256 (FIPS 180-4) for browsers, whose own digest is asynchronous and needs a secure context.

function primes(howMany: number): number[] {
  const found: number[] = [];
  for (let n = 2; found.length < howMany; n++) if (found.every((prime) => n % prime !== 0)) found.push(n);
  return found;
}

const fractionBits = (root: number): number => ((root - Math.floor(root)) * 2 ** 32) >>> 0;
const rotate = (word: number, by: number): number => (word >>> by) | (word << (32 - by));

const ROUND_CONSTANTS = /* @__PURE__ */ primes(64).map((prime) => fractionBits(Math.cbrt(prime)));
const INITIAL_STATE = /* @__PURE__ */ primes(8).map((prime) => fractionBits(Math.sqrt(prime)));

type State = [number, number, number, number, number, number, number, number];

function compress(state: State, block: DataView): State {
  const schedule = new Int32Array(64);
  const word = (index: number): number => schedule[index] as number;
  let [a, b, c, d, e, f, g, h] = state;
  for (let t = 0; t < 64; t++) {
    if (t < 16) schedule[t] = block.getInt32(t * 4);
    else {
      const [x, y] = [word(t - 15), word(t - 2)];
      const mixed = (rotate(x, 7) ^ rotate(x, 18) ^ (x >>> 3)) + (rotate(y, 17) ^ rotate(y, 19) ^ (y >>> 10));
      schedule[t] = word(t - 16) + word(t - 7) + mixed;
    }
    const choice = (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g));
    const majority = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    const sum = h + choice + (ROUND_CONSTANTS[t] as number) + word(t);
    [a, b, c, d, e, f, g, h] = [(sum + majority) | 0, a, b, c, (d + sum) | 0, e, f, g];
  }
  return [a, b, c, d, e, f, g, h].map((value, index) => (value + (state[index] as number)) >>> 0) as State;
}

export function sha256(text: string): string {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  new DataView(padded.buffer).setBigUint64(padded.length - 8, BigInt(bytes.length) * 8n);
  let state = INITIAL_STATE as State;
  for (let at = 0; at < padded.length; at += 64) state = compress(state, new DataView(padded.buffer, at, 64));
  return state.map((word) => word.toString(16).padStart(8, "0")).join("");
}
