// Small helpers for the DOM. Strings only ever become text nodes, never markup.

type Attributes = Record<string, string | number>;
type Child = Node | string;

export function setAttributes<E extends Element>(element: E, attributes: Attributes): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

export function html<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
) {
  const element = setAttributes(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

export function svg<K extends keyof SVGElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
) {
  const element = setAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...children);
  return element;
}

export function find<E extends Element = HTMLElement>(selector: string, within: ParentNode = document): E {
  const element = within.querySelector<E>(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

/** Does nothing on a touch screen, where the keyboard would cover half the page. */
export function focusUnlessTouch(element: HTMLElement): void {
  if (!matchMedia("(pointer: coarse)").matches) element.focus({ preventScroll: true });
}

/** Has a screen reader read the text out. */
export function announce(text: string): void {
  find("#announcer").textContent = text;
}
