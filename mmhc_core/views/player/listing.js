// A line of pseudocode, with a link that opens the routine behind it.

function codeLine(line, sources, host) {
  const link = element("a", { href: "#", title: "Read the code behind this line", className: "mmhc-link" }, "code");
  link.onclick = (event) => {
    event.preventDefault();
    showSource(line, sources[line.file], host);
  };
  return element("li", { className: line.text[0] === " " ? "mmhc-inner" : "" }, line.text.trim(), " ", link);
}

function showSource({ file, lines: [first, last] }, source, host) {
  const lines = source.split(/^/m);
  const routine = element("mark", {}, lines.slice(first - 1, last).join(""));
  const dialog = element("dialog", { className: "mmhc-source", "aria-label": file });
  dialog.append(
    element("header", {}, file, button("Close", "Close the code", () => dialog.close())),
    element("pre", { tabIndex: 0 }, lines.slice(0, first - 1).join(""), routine, lines.slice(last).join("")),
  );
  dialog.onclose = () => {
    dialog.remove();
    host.focus({ preventScroll: true });
  };
  host.append(dialog);
  dialog.showModal();
  routine.scrollIntoView({ block: "center" });
}
