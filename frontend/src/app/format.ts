import { counted, fixed } from "../ui/wording";

export const moment = (time: string) =>
  new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export const fileSize = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${fixed(bytes / 1e6, 1)} MB`;

export function timeLeft(seconds: number): string {
  if (seconds < 10) return "A few seconds left";
  if (seconds < 55) return `About ${5 * Math.ceil(seconds / 5)} seconds left`;
  if (seconds < 5400) return `About ${counted(Math.round(seconds / 60), "minute")} left`;
  return `About ${counted(Math.round(seconds / 3600), "hour")} left`;
}

/** With its sign, unless it rounds to zero. */
export function change(value: number, digits: number): string {
  const size = fixed(Math.abs(value), digits);
  return Number(size) ? `${value < 0 ? "−" : "+"}${size}` : size;
}
