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
    for await (const batch of this.batches(1)) yield* batch;
  }

  /** All that wait, up to `most` at a time. */
  async *batches(most: number): AsyncGenerator<T[]> {
    while (!this.signal.aborted) {
      if (this.queue.length > 0) yield this.queue.splice(0, most);
      else {
        await new Promise<void>((resolve) => {
          this.wake = resolve;
        });
      }
    }
  }
}
