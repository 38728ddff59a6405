import { byId } from './dom.js';

/** A value that outlives the page. If the browser refuses to store it, it lasts as long as the page, which says so. */
export class Stored<Value> {
  private hasFailed = false;

  /** `sessionStorage` is the tab's own. A key names its format, which must never change under it. */
  constructor(
    private readonly area: 'localStorage' | 'sessionStorage',
    private readonly key: string,
    private value: Value,
  ) {}

  get(): Value {
    try {
      return this.hasFailed ? this.value : (JSON.parse(window[this.area].getItem(this.key) ?? 'null') ?? this.value);
    } catch {
      return this.value;
    }
  }

  set(value: Value): void {
    this.value = value;
    try {
      window[this.area].setItem(this.key, JSON.stringify(value));
      this.hasFailed = false;
    } catch {
      this.hasFailed = true;
      byId('storage-error').hidden = false;
    }
  }
}
