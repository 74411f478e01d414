// The selection within an element, as a span of its text.

export function offsetIn(root, node, offset) {
  const range = new Range();
  range.setStart(root, 0);
  range.setEnd(node, offset);
  return range.toString().length;
}

/** Null if the selection is elsewhere. */
export function selectionIn(root) {
  const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
  if (!range || !root.contains(range.commonAncestorContainer)) return null;
  return [offsetIn(root, range.startContainer, range.startOffset), offsetIn(root, range.endContainer, range.endOffset)];
}

export function select(root, [start, end]) {
  getSelection().setBaseAndExtent(...pointAt(root, start), ...pointAt(root, end));
}

function pointAt(root, offset) {
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    if (offset <= texts.currentNode.length) return [texts.currentNode, offset];
    offset -= texts.currentNode.length;
  }
  return [root, root.childNodes.length];
}
