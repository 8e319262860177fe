// Completion, usage and highlighting. They must keep up with the keys while the worker is busy, so
// a second instance of the core answers them on the main thread.

import { type Core, instantiate } from "./core.ts";
import { html } from "./dom.ts";
import type { Request, Vocabulary } from "./protocol.ts";

/** Text longer than this is not coloured, since that would be slow at every key. */
const MAX_HIGHLIGHTED = 20_000;

export interface Completion {
  typed: string;
  candidates: string[];
}

export class Assistant {
  vocabulary: Vocabulary = { variables: [], functions: [] };

  private constructor(
    private readonly core: Core,
    private readonly answers: unknown[],
    private readonly files: Map<string, Blob>,
  ) {}

  static async start(module: WebAssembly.Module, files: Map<string, Blob>): Promise<Assistant> {
    const answers: unknown[] = [];
    const core = await instantiate(module, {
      receive: (it) => it.kind === "answer" && answers.push(it.value),
    });
    return new Assistant(core, answers, files);
  }

  highlight(text: string): DocumentFragment {
    const pieces =
      text.length > MAX_HIGHLIGHTED
        ? [["Plain", text] as const]
        : this.ask<[string, string][]>({ kind: "highlight" }, text);
    const fragment = new DocumentFragment();
    for (const [tone, piece] of pieces) {
      fragment.append(tone === "Plain" ? piece : html("span", { class: tone.toLowerCase() }, piece));
    }
    fragment.normalize();
    return fragment;
  }

  complete(before: string): Completion {
    return this.ask({ kind: "complete", vocabulary: this.vocabulary, files: [...this.files.keys()] }, before);
  }

  inspect(before: string): { usage: string | null; isUnfinished: boolean } {
    return this.ask({ kind: "inspect" }, before);
  }

  private ask<T>(request: Request, text: string): T {
    this.core(request, text);
    return this.answers.pop() as T;
  }
}
