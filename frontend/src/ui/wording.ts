// Numbers and dates in words, as insights/wording.py and periods.py write them.

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

export const number = (value: number) => value.toLocaleString("en");

export const counted = (count: number, noun: string) =>
  `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** As Python formats it: an exact half goes to the even digit, where `toFixed` goes up. */
export function fixed(value: number, digits: number): string {
  const isHalf = Math.abs((value * 2 ** (digits + 1)) % 2) === 1;
  const scale = 10 ** digits;
  return (isHalf ? (2 * Math.round((value * scale) / 2)) / scale : value).toFixed(digits);
}

export const signed = (value: number) => `${value < 0 ? "-" : "+"}${fixed(Math.abs(value), 0)}`;

export const percent = (share: number) =>
  `${fixed(100 * share, share > 0 && share < 0.0095 ? 1 : 0)}%`;

export const averageWords = (mean: number, unit: string | undefined) =>
  unit === "share" ? `${fixed(100 * mean, 0)}%` : fixed(mean, 1);

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** "2026-12-09" as "9 Dec 2026". */
export function spell(date: string): string {
  const [year, month = 1, day] = date.split("-").map(Number);
  return `${day} ${MONTHS[month - 1]} ${year}`;
}

/** The parts that are given, joined. */
export const joined = (parts: readonly unknown[], between: string) =>
  parts.filter(Boolean).join(between);
