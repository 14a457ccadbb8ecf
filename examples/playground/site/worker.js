// Runs the library off the page's own thread, so that a long search never blocks it.
importScripts("wasm_exec.js");

const handler = new Promise((resolve, reject) => {
  self.ready = resolve;
  const go = new Go();
  fetch("astar.wasm")
    .then((response) => response.arrayBuffer())
    .then((bytes) => WebAssembly.instantiate(bytes, go.importObject))
    .then(({ instance }) => go.run(instance), reject);
});

onmessage = ({ data }) =>
  handler
    .then((handle) => {
      const [report, ...pictures] = handle(JSON.stringify(data.commands), data.file);
      postMessage({ report: JSON.parse(report), pictures }, pictures.map((pixels) => pixels.buffer));
    })
    .catch((error) => postMessage({ failure: String(error) }));
