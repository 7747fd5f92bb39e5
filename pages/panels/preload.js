// Once the first picture is up, load what the other pages will need. Failing to is harmless.
export default function ({ data, setTriggerValue }) {
  setTimeout(() => data.modules.forEach((path) => import(new URL(path, location.href)).catch(() => {})), 400);
  window.onfocus = data.focus ? () => setTriggerValue("focus", true) : null;
}
