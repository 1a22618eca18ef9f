/** A counting semaphore, first come first served: `forks` and `throttle`. */
export class Slots {
  private readonly queue: (() => void)[] = [];
  private next = 0;

  constructor(private free: number) {}

  take(): Promise<void> | undefined {
    if (this.free === 0) return new Promise((resolve) => this.queue.push(resolve));
    this.free--;
    return undefined;
  }

  give(): void {
    const waiting = this.queue[this.next];
    if (!waiting) {
      this.free++;
      return;
    }
    if (++this.next === this.queue.length) this.queue.length = this.next = 0;
    waiting();
  }
}
