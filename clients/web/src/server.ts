/** The referee that served this page. */
import { Referee, Refused } from "bid-whist-client";
import { useLayoutEffect, useState } from "preact/hooks";
import { memory } from "./memory";
import { useAnswer } from "./ui/hooks";

const outageListeners = new Set<(down: boolean) => void>();

export const referee = new Referee(new URL(".", location.href).href, {
  // A page never gives up: it says that it is reconnecting, and the player may leave.
  patienceMillis: Number.POSITIVE_INFINITY,
  waitForServer: true,
  onConnection: (connected) => {
    for (const listener of outageListeners) listener(!connected);
  },
});

export function useOutage(): boolean {
  const [down, setDown] = useState(false);
  useLayoutEffect(() => {
    outageListeners.add(setDown);
    return () => void outageListeners.delete(setDown);
  }, []);
  return down;
}

/** Give it a screen's name as its key. When that changes, the calls of the screen that was left end. */
export function ScreenCalls() {
  useLayoutEffect(() => () => referee.cancelCalls(), []);
  return null;
}

/** A call for whoever may open tables: on a closed server, the operator. */
export function asCreator<T>(attempt: Parameters<typeof referee.call<T>>[0], stop?: AbortSignal): Promise<T> {
  return referee.call(attempt, memory.operatorKey.get(), stop);
}

/** Whether `asCreator` failed for want of the right key. */
export function needsKey(error: unknown): boolean {
  return error instanceof Refused && ["BAD_TOKEN", "NOT_ALLOWED"].includes(error.reason);
}

let isOpen: boolean | undefined;

/** Whether to offer what needs the key on a closed server. Undefined until the server has said. */
export function useMayCreate(): boolean | undefined {
  const { error } = useAnswer(async () => {
    isOpen ??= (await referee.call((rpc, call) => rpc.getServerInfo({}, call))).open;
    return isOpen;
  }, []);
  return !!memory.operatorKey.get() || (isOpen ?? (error ? true : undefined));
}

export function randomHex(bytes: number): string {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
