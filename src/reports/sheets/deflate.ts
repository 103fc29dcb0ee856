// RFC 1951, as one block with the fixed codes. A sheet's XML repeats itself so much that better codes gain little.

const WINDOW = 32_768;
const [SHORTEST, LONGEST] = [4, 258];
const HASH_BITS = 15;
const END_OF_BLOCK = 256;

const log2 = (n: number): number => 31 - Math.clz32(n);

export function deflate(data: Uint8Array): Uint8Array {
  // No byte takes more than nine bits.
  const out = new Uint8Array(Math.ceil((data.length * 9) / 8) + 3);
  let [size, pending, pendingBits] = [0, 0, 0];

  function bits(value: number, width: number): void {
    pending |= (value & ((1 << width) - 1)) << pendingBits;
    for (pendingBits += width; pendingBits >= 8; pendingBits -= 8) {
      out[size++] = pending;
      pending >>>= 8;
    }
  }

  /** Codes, unlike numbers, start with their highest bit. */
  function code(value: number, width: number): void {
    let reversed = 0;
    for (let bit = 0; bit < width; bit++) reversed = (reversed << 1) | ((value >> bit) & 1);
    bits(reversed, width);
  }

  function symbol(value: number): void {
    if (value < 144) code(0x30 + value, 8);
    else if (value < 256) code(0x190 + value - 144, 9);
    else if (value < 280) code(value - 256, 7);
    else code(0xc0 + value - 280, 8);
  }

  /** Four codes cover each doubling of the length, and two each doubling of the distance. */
  function repeat(length: number, distance: number): void {
    const lengthBits = length === LONGEST ? 0 : Math.max(0, log2(length - 3) - 2);
    symbol(length === LONGEST ? 285 : 257 + 4 * lengthBits + ((length - 3) >> lengthBits));
    bits(length - 3, lengthBits);
    const distanceBits = Math.max(0, log2(distance - 1) - 1);
    code(2 * distanceBits + ((distance - 1) >> distanceBits), 5);
    bits(distance - 1, distanceBits);
  }

  const view = new DataView(data.buffer, data.byteOffset, data.length);
  const lastSeen = new Int32Array(1 << HASH_BITS).fill(-WINDOW - 1);
  bits(0b011, 3);
  for (let at = 0; at < data.length; ) {
    let [length, from] = [0, 0];
    if (at + SHORTEST <= data.length) {
      const slot = Math.imul(view.getUint32(at), 0x9e3779b1) >>> (32 - HASH_BITS);
      from = lastSeen[slot] as number;
      lastSeen[slot] = at;
      const most = at - from > WINDOW ? 0 : Math.min(LONGEST, data.length - at);
      while (length < most && data[from + length] === data[at + length]) length++;
    }
    if (length < SHORTEST) symbol(data[at++] as number);
    else {
      repeat(length, at - from);
      at += length;
    }
  }
  symbol(END_OF_BLOCK);
  bits(0, 7);
  return out.subarray(0, size);
}
