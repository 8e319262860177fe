// Copy link. It also runs the script as a visitor would, to tell its author what fails there.

import { find, html } from "./dom.ts";
import { linkTo, type Script } from "./link.ts";
import { Thread } from "./thread.ts";

/** A script may never end, so its trial has a limit. */
const TRIAL_SECONDS = 60;
const MAX_FAILURES = 3;

export class Sharing {
  private readonly link = find<HTMLInputElement>("#link");
  private readonly status = find("#link-status");
  private trial = new AbortController();

  constructor(private readonly module: WebAssembly.Module) {}

  /** Takes away a link that is out of date, and ends its trial. */
  withdraw(): void {
    this.trial.abort();
    this.link.hidden = true;
    this.status.replaceChildren();
  }

  async share(script: Script): Promise<void> {
    this.withdraw();
    this.trial = new AbortController();
    this.link.value = linkTo(script);
    this.link.hidden = false;
    this.link.select();
    const copied = html("p", { class: "good" });
    this.status.append(copied);
    this.tryAsVisitor(script, this.trial.signal);
    try {
      await navigator.clipboard.writeText(this.link.value);
      copied.textContent = "Link copied. It carries the script and its seed.";
    } catch {
      copied.textContent = "Copy this link. It carries the script and its seed.";
    }
  }

  private async tryAsVisitor({ text, seed }: Script, withdrawn: AbortSignal): Promise<void> {
    const verdict = html("p", { class: "quiet" }, "Trying it as a visitor…");
    this.status.append(verdict);
    const thread = new Thread(this.module, new Map());
    const timer = setTimeout(() => thread.end(), 1000 * TRIAL_SECONDS);
    withdrawn.onabort = () => thread.end();
    let failures = 0;
    const fail = (sentence: string) => {
      verdict.className = "bad";
      verdict.textContent = "A visitor has none of your variables, games or files. For them:";
      if (!withdrawn.aborted) this.status.append(html("p", { class: "bad" }, sentence));
      this.status.scrollIntoView({ block: "nearest" });
      if (++failures === MAX_FAILURES) thread.end();
    };
    let outcome = await thread.exchange({ kind: "restore" }, "", () => {});
    if (outcome.kind === "done") {
      outcome = await thread.exchange({ kind: "run", width: null, seed, files: [] }, text, (message) => {
        if (message.kind === "failure") fail(`Line ${message.line} fails: ${message.reason}.`);
      });
    }
    clearTimeout(timer);
    thread.end();
    if (outcome.kind === "abandoned") fail(`The script fails: ${outcome.reason}.`);
    if (failures > 0) return;
    verdict.textContent =
      outcome.kind === "done"
        ? "It runs for a visitor."
        : `It was tried as a visitor for its first ${TRIAL_SECONDS} seconds only, and had not failed.`;
  }
}
