// The explorer's sentences. Each is a <template> in the page, so the scripts hold no language.
const words = (() => {
  const template = (key) => document.querySelector(`.explorer template[data-words="${key}"]`);

  // A template with its {placeholders} filled in. The values can only ever be text.
  function filled(key, values = {}) {
    const copy = template(key).content.cloneNode(true), texts = document.createTreeWalker(copy, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      texts.currentNode.data = texts.currentNode.data.replace(/\{(\w+)\}/g, (_, name) => values[name]);
    }
    return copy;
  }
  const text = (key, values) => filled(key, values).textContent;

  // A screen reader would repeat a sentence that was written again.
  function show(element, key, values) {
    const sentence = filled(key, values);
    if (element.textContent !== sentence.textContent) element.replaceChildren(sentence);
  }

  const plain = (x) => String(x).replace("-", "−").replace("Infinity", "∞");

  // Three digits, so that only a zero reads as 0.
  function number(x) {
    if (x === 0) return "0";
    if (Math.abs(x) >= 1e-4) return plain(x.toPrecision(3));
    const [digits, exponent] = x.toExponential(2).split("e-");
    return `${plain(digits)}\u00a0×\u00a010⁻${exponent.replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit])}`;
  }

  // With enough decimals that only the impossible reads as 0, and only the certain as 100.
  function perCent(share) {
    if (share <= 0 || share >= 1) return share <= 0 ? "0" : "100";
    const decimals = Math.ceil(-Math.log10(100 * Math.min(share, 1 - share)));
    return (100 * share).toFixed(Math.max(1, decimals));
  }

  return { number, perCent, plain, show, text };
})();
