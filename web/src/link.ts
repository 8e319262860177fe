// A link carries a script and its seed in the fragment, which no server is sent.

export interface Script {
  text: string;
  seed: string;
}

export function linkTo({ text, seed }: Script): string {
  // Mail and chat programs leave a final full stop or bracket out of a link, so the seed is last.
  return new URL(`#${new URLSearchParams({ script: text, seed })}`, location.href).href;
}

export function linkedScript(): Script | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  const text = fields.get("script");
  return text === null ? undefined : { text, seed: fields.get("seed") ?? "" };
}
