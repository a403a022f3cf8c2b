import { useEffect, useRef, useState } from "preact/hooks";

/** The answer to `ask`, which is asked again when `inputs` change. The last value stays meanwhile, and after an error. */
export function useAnswer<T>(ask: () => Promise<T>, inputs: readonly unknown[]): { value?: T; error?: unknown } {
  const [answer, setAnswer] = useState<{ value?: T; error?: unknown }>({});
  useEffect(() => {
    let wanted = true;
    ask().then(
      (value) => wanted && setAnswer({ value }),
      (error) => wanted && setAnswer(({ value }) => ({ value, error })),
    );
    return () => {
      wanted = false;
    };
  }, inputs);
  return answer;
}

const POLL_MILLIS = 1500;

/** The answer to `ask`, which is asked again and again while the page is in sight, until it fails. */
export function usePolled<T>(ask: () => Promise<T>): { value?: T; error?: unknown } {
  const [round, setRound] = useState(0);
  const answer = useAnswer(ask, [round]);
  useEffect(() => {
    if (answer.value === undefined || answer.error) return;
    const timer = setInterval(() => {
      if (document.hidden) return;
      clearInterval(timer);
      setRound(round + 1);
    }, POLL_MILLIS);
    return () => clearInterval(timer);
  }, [answer]);
  return answer;
}

export interface Action {
  /** Does nothing while the last deed is under way, so a double tap counts once. */
  run(deed: () => Promise<unknown>): Promise<void>;
  clear(): void;
  busy: boolean;
  error?: unknown;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: unknown }>({ busy: false });
  const running = useRef(false);
  return {
    ...state,
    clear: () => setState({ busy: running.current }),
    async run(deed) {
      if (running.current) return;
      running.current = true;
      setState({ busy: true });
      try {
        await deed();
        setState({ busy: false });
      } catch (error) {
        setState({ busy: false, error });
      } finally {
        running.current = false;
      }
    },
  };
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = title === "Bid Whist" ? title : `${title} · Bid Whist`;
  }, [title]);
}
