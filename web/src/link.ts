// A link carries a script and its seed in the fragment, which no server is sent.

export interface Script {
  text: string;
  /** In decimal, or empty if none has been chosen. */
  seed: string;
}

export interface Linked extends Script {
  /** What a visitor should know if the link is not whole. */
  problem?: string;
}

const CUT = "This link was cut short or changed on its way, so its script is not shown. Ask for it again.";
const MAYBE_CUT = "This link has no seed, so it may have been cut short: check that the script is whole.";

export function linkTo({ text, seed }: Script): string {
  // The length is first, so that it survives a cut. The seed is last, because mail and chat programs
  // leave a final full stop or bracket out of a link.
  const fields = new URLSearchParams({ length: String(text.length + seed.length), script: text, seed });
  return new URL(`#${fields}`, location.href).href;
}

export function linkedScript(): Linked | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [text, seed] = [fields.get("script") ?? "", fields.get("seed") ?? ""];
  if (fields.has("length")) {
    const isWhole = seed !== "" && fields.get("length") === String(text.length + seed.length);
    return isWhole ? { text, seed } : { text: "", seed: "", problem: CUT };
  }
  // A link that was written by hand, or copied from release 1.0, has no length.
  return fields.has("script") ? { text, seed, problem: seed ? undefined : MAYBE_CUT } : undefined;
}
