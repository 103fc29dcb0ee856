// RFC 3492, for one lower-case label of a host name. Callers bound the length, as both directions are quadratic.
const DIGITS = "abcdefghijklmnopqrstuvwxyz0123456789";
const FIRST_BIAS = 72;
const FIRST_WIDE = 128;

const thresholdAt = (position: number, bias: number): number => Math.min(26, Math.max(1, 36 * (position + 1) - bias));

function nextBias(delta: number, length: number, isFirst: boolean): number {
  let rest = Math.floor(delta / (isFirst ? 700 : 2));
  rest += Math.floor(rest / length);
  let bias = 0;
  for (; rest > 455; bias += 36) rest = Math.floor(rest / 35);
  return bias + Math.floor((36 * rest) / (rest + 38));
}

export function fromPunycode(text: string): string | undefined {
  const dash = text.lastIndexOf("-");
  const letters = [...text.slice(0, Math.max(dash, 0))];
  const plain = letters.length;
  let [point, index, bias] = [FIRST_WIDE, 0, FIRST_BIAS];
  for (let at = dash + 1; at < text.length; ) {
    let delta = 0;
    for (let position = 0, weight = 1; ; position++) {
      const digit = DIGITS.indexOf(text[at++] ?? "-");
      if (digit < 0) return undefined;
      delta += digit * weight;
      if (digit < thresholdAt(position, bias)) break;
      weight *= 36 - thresholdAt(position, bias);
    }
    const slots = letters.length + 1;
    bias = nextBias(delta, slots, letters.length === plain);
    point += Math.floor((index + delta) / slots);
    if (point > 0x10ffff) return undefined;
    index = (index + delta) % slots;
    letters.splice(index++, 0, String.fromCodePoint(point));
  }
  return letters.join("");
}

function digitsOf(delta: number, bias: number, position = 0): string {
  const threshold = thresholdAt(position, bias);
  if (delta < threshold) return DIGITS.charAt(delta);
  const [rest, radix] = [delta - threshold, 36 - threshold];
  return DIGITS.charAt(threshold + (rest % radix)) + digitsOf(Math.floor(rest / radix), bias, position + 1);
}

export function toPunycode(label: string): string {
  const points = Array.from(label, (letter) => letter.codePointAt(0) as number);
  const plain = label.replace(/\P{ASCII}/gu, "");
  const wide = [...points.entries()].filter(([, point]) => point >= FIRST_WIDE).sort(([, a], [, b]) => a - b);
  let text = plain && `${plain}-`;
  let [lastPoint, lastIndex, bias] = [FIRST_WIDE, 0, FIRST_BIAS];
  for (const [done, [at, point]] of wide.entries()) {
    const slots = plain.length + done + 1;
    const index = points.slice(0, at).filter((earlier) => earlier <= point).length;
    const delta = (point - lastPoint) * slots + index - lastIndex;
    text += digitsOf(delta, bias);
    [lastPoint, lastIndex, bias] = [point, index + 1, nextBias(delta, slots, done === 0)];
  }
  return text;
}
