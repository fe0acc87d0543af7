/** Ranges of the first four digits, with the lengths that are issued, the usual one first. */
const ISSUERS: readonly (readonly [from: number, to: number, lengths: readonly number[]])[] = [
  [2200, 2204, [16]], // Mir
  [2221, 2720, [16]], // Mastercard
  [3000, 3059, [14, 16]], // Diners Club
  [3400, 3499, [15]], // American Express
  [3528, 3589, [16]], // JCB
  [3600, 3699, [14, 16]], // Diners Club
  [3700, 3799, [15]], // American Express
  [3800, 3999, [14, 16]], // Diners Club
  [4000, 4999, [16, 19]], // Visa
  [5018, 5038, [16, 19]], // Maestro
  [5100, 5599, [16]], // Mastercard
  [6011, 6011, [16, 19]], // Discover
  [6200, 6299, [19, 16, 17, 18]], // UnionPay
  [6304, 6304, [16, 19]], // Maestro
  [6440, 6599, [16, 19]], // Discover, RuPay
  [6759, 6763, [16, 19]], // Maestro
];

function lengthsOf(digits: string): readonly number[] {
  const head = Number(digits.slice(0, 4));
  return ISSUERS.find(([from, to]) => head >= from && head <= to)?.[2] ?? [];
}

function passesLuhn(digits: string): boolean {
  const sum = [...digits].reverse().reduce((total, digit, at) => {
    const value = Number(digit) * (1 + (at % 2));
    return total + (value > 9 ? value - 9 : value);
  }, 0);
  return sum % 10 === 0;
}

export function isCardNumber(digits: string): boolean {
  return lengthsOf(digits).includes(digits.length) && passesLuhn(digits);
}

export function mayBecomeCardNumber(digits: string): boolean {
  return digits.length < (lengthsOf(digits)[0] ?? 0);
}
