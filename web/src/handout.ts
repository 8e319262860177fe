// Gathers a handout's pictures as they are drawn, and downloads them with its Markdown as one file.

import { zipSync } from "fflate";
import type { Bytes } from "./protocol.ts";
import type { Transcript } from "./transcript.ts";

const NAMED_FAILURES = 3;

export class Handout {
  private readonly pictures = new Map<string, Bytes>();

  constructor(private readonly transcript: Transcript) {}

  /** Drops the pictures of an earlier handout, which may have been stopped half way. */
  begin(): true {
    this.pictures.clear();
    return true;
  }

  enclose(name: string, svg: Bytes): void {
    this.pictures.set(name, svg);
  }

  deliver(name: string, markdown: Bytes, failures: number[]): void {
    const archive = zipSync(Object.fromEntries([[`${name}.md`, markdown], ...this.pictures])) as Bytes;
    if (failures.length > 0) {
      const lines = failures.slice(0, NAMED_FAILURES).map((line) => `line ${line}`);
      const more = failures.length > NAMED_FAILURES ? " and more" : "";
      this.transcript.notice("advice", `The handout shows an error at ${lines.join(", ")}${more}.`);
    }
    this.transcript.file(new Blob([archive], { type: "application/zip" }), `${name}.zip`).click();
  }
}
