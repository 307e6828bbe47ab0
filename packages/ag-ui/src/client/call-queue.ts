/** The handles of a running call. */
export interface CallContext {
  /** Aborts when a newer call replaces this call. */
  signal: AbortSignal;
  /** Signals that the server has stored the call's input, so that the next call may start. */
  markDelivered(): void;
}

/** Runs one streaming call at a time. A new call aborts the previous call once the previous input is delivered. */
export class CallQueue {
  #controller: AbortController | undefined;
  #delivered: Promise<unknown> = Promise.resolve();
  #done: Promise<unknown> = Promise.resolve();

  enqueueCall<Result>(
    run: (context: CallContext) => Promise<Result>,
    controller = new AbortController(),
  ): Promise<Result> {
    const [previousController, previousDelivered, previousDone] = [this.#controller, this.#delivered, this.#done];
    let markDelivered!: () => void;
    this.#delivered = new Promise<void>((resolve) => {
      markDelivered = resolve;
    });
    const result = previousDelivered
      .then(() => {
        previousController?.abort();
        return previousDone;
      })
      .then(() => run({ signal: controller.signal, markDelivered }))
      .finally(markDelivered);
    this.#controller = controller;
    this.#done = result.catch(() => {});
    return result;
  }

  /** Runs `send` in order with the inputs of the calls, without interrupting the current call. */
  enqueueRequest(send: () => Promise<unknown>): Promise<unknown> {
    const result = this.#delivered.then(send);
    this.#delivered = result.catch(() => {});
    return result;
  }

  /** Aborts the latest call. */
  abortCall(): void {
    this.#controller?.abort();
  }

  /** Resolves when no call is running or queued. */
  async waitUntilIdle(): Promise<void> {
    for (let done: unknown; done !== this.#done; ) await (done = this.#done);
  }
}
