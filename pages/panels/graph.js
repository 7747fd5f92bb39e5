// Streamlit calls this on every change of data or theme. The player itself lives on the host element.
export default function ({ parentElement, data, setTriggerValue }) {
  const host = parentElement.querySelector(".mmhc-host") ?? parentElement.appendChild(document.createElement("div"));
  host.className = "mmhc-host";
  const report = (name, value) => (name !== "pick" || data.picks) && setTriggerValue(name, value);
  // The page may have dropped this graph by the time the player has loaded.
  const mount = () => host.isConnected && globalThis.MMHC.mount(host, data, report);
  if (globalThis.MMHC) mount();
  else globalThis.addEventListener("mmhc-ready", mount, { once: true });
}
