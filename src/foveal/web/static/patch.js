// Changes part of the page without removing any node.
//
// Chromium closes the open undo step whenever a node leaves the document. With innerHTML or
// textContent, Ctrl+Z would take back one letter at a time. So nodes that are no longer needed are
// emptied and hidden, and used again later.

/** Make `element` show `html`. */
export function patchHtml(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  patchChildren(element, template.content.childNodes);
}

/** Make `element` show `text`. */
export function patchText(element, text) {
  patchChildren(element, [new Text(text)]);
}

function patchChildren(parent, models) {
  let node = parent.firstChild;
  for (const model of models) {
    for (; node && node.nodeName !== model.nodeName; node = node.nextSibling) retire(node);
    if (node) patch(node, model);
    else parent.append(model.cloneNode(true));
    node = node?.nextSibling;
  }
  for (; node; node = node.nextSibling) retire(node);
}

function patch(node, model) {
  if (node.isEqualNode(model)) return;
  if (node instanceof Text) {
    node.data = model.data;
    return;
  }
  for (const name of node.getAttributeNames()) {
    if (!model.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  patchChildren(node, model.childNodes);
}

function retire(node) {
  if (node instanceof Text) {
    if (node.data) node.data = "";
  } else if (!node.hasAttribute("hidden")) {
    for (const name of node.getAttributeNames()) node.removeAttribute(name);
    node.setAttribute("hidden", "");
    patchChildren(node, []);
  }
}
