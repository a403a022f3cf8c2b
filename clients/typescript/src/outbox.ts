/** The requests of a two-way stream, which ends with `signal`. */
export class Outbox<T> implements AsyncIterable<T> {
  private readonly queue: T[] = [];
  private wake = () => {};

  constructor(private readonly signal: AbortSignal) {
    signal.addEventListener("abort", () => this.wake());
  }

  send(request: T): void {
    this.queue.push(request);
    this.wake();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<T> {
    while (!this.signal.aborted) {
      if (this.queue.length > 0) yield* this.queue.splice(0);
      else {
        await new Promise<void>((resolve) => {
          this.wake = resolve;
        });
      }
    }
  }
}
