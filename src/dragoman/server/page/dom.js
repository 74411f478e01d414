export const $ = (id) => document.getElementById(id);

/** Strings among the children become text, never markup. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const problem = (message) => element("p", { className: "error", role: "alert" }, message);
export const note = (message) => element("span", { className: "note", dir: "ltr", lang: "en" }, message);
