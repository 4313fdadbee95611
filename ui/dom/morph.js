// The painter, for dom.go. It is JavaScript because it touches every node of a region, and each touch
// from Go would cost more than the work.
// @ts-check
"use strict";

{
  const parser = document.createElement("template");
  // These attributes hold state that the page does not know of.
  const browsersOwn = ["style", "open"];

  /**
   * Makes the children of shown like those of wanted, which it takes apart. Nodes stay in place where
   * they can, and with them the focus, the selection and the scroll position.
   * @param {Node} shown @param {Node} wanted
   */
  const morphChildren = (shown, wanted) => {
    let have = shown.firstChild;
    for (const want of [...wanted.childNodes]) {
      const match = counterpart(have, want);
      if (!match) {
        shown.insertBefore(want, have);
        continue;
      }
      removeUntil(have, match);
      have = match.nextSibling;
      if (!match.isEqualNode(want)) morph(match, want);
    }
    removeUntil(have, null);
  };

  /** @param {Node} node */
  const idOf = (node) => (node instanceof Element && node.getAttribute("id")) || "";

  /**
   * Finds the node that is to become want, from have on: the one with its ID or, if it has none, the
   * first of its kind that comes before any node with an ID.
   * @param {ChildNode | null} have @param {Node} want
   */
  const counterpart = (have, want) => {
    for (const id = idOf(want); have && (id || !idOf(have)); have = have.nextSibling) {
      if (idOf(have) === id && have.nodeName === want.nodeName) return have;
    }
  };

  /** @param {ChildNode | null} node @param {ChildNode | null} end */
  const removeUntil = (node, end) => {
    while (node && node !== end) {
      const next = node.nextSibling;
      node.remove();
      node = next;
    }
  };

  /** @param {Node} shown @param {Node} wanted */
  const morph = (shown, wanted) => {
    if (!(shown instanceof Element && wanted instanceof Element)) {
      shown.nodeValue = wanted.nodeValue;
      return;
    }
    for (const name of shown.getAttributeNames()) {
      if (!wanted.hasAttribute(name) && !browsersOwn.includes(name)) shown.removeAttribute(name);
    }
    for (const name of wanted.getAttributeNames()) {
      const value = String(wanted.getAttribute(name));
      if (shown.getAttribute(name) === value || browsersOwn.includes(name)) continue;
      shown.setAttribute(name, value);
      // Once it has been touched, a field no longer follows its attribute.
      if (name === "value" && shown instanceof HTMLInputElement && shown.value !== value) shown.value = value;
    }
    if (!shown.hasAttribute("data-region")) morphChildren(shown, wanted);
  };

  Object.assign(globalThis, {
    /** @param {Element} element @param {string} html */
    slotlabMorph(element, html) {
      parser.innerHTML = html;
      morphChildren(element, parser.content);
    },
  });
}
