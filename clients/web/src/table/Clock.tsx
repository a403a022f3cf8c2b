import { useEffect, useState } from "preact/hooks";
import { classes } from "../ui/classes";

const URGENT_SECONDS = 5;

export function clockFace(millis: number): string {
  const seconds = Math.ceil(Math.max(0, millis) / 1000);
  const two = (part: number) => `${Math.floor(part)}`.padStart(2, "0");
  if (seconds >= 3600) return `${Math.floor(seconds / 3600)} h ${two((seconds % 3600) / 60)}`;
  return `${Math.floor(seconds / 60)}:${two(seconds % 60)}`;
}

/** Counts down to `until`, a time on this device's clock. The last `reserve` milliseconds are shown apart. */
export function Clock({ until, reserve = 0, label }: { until: number; reserve?: number; label: string }) {
  const [, tick] = useState(0);
  const left = until - Date.now();
  useEffect(() => {
    const timer = left > 0 ? setTimeout(() => tick(Date.now()), (left % 1000) + 20) : undefined;
    return () => clearTimeout(timer);
  });
  const onReserve = reserve > 0 && left <= reserve;
  return (
    <span class={classes("clock", left <= URGENT_SECONDS * 1000 && "urgent")} role="timer" aria-label={label}>
      {clockFace(onReserve ? left : left - reserve)}
      {reserve > 0 && <small>{onReserve ? "reserve" : `+${clockFace(reserve)}`}</small>}
    </span>
  );
}
