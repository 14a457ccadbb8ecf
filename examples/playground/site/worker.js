// Runs the library off the page's own thread, so that a long search never blocks it.
importScripts("wasm_exec.js");

async function load() {
  const response = await fetch("astar.wasm");
  const go = new Go();
  const { instance } = await WebAssembly.instantiate(await response.arrayBuffer(), go.importObject);
  return new Promise((resolve) => {
    self.ready = resolve;
    go.run(instance);
  });
}

const loading = load().catch(() => null);

async function answer(commands) {
  const scene = await loading;
  if (!scene) {
    return { failure: "The playground could not start: astar.wasm is missing or damaged." };
  }
  let failure;
  for (const { file, ...command } of commands) {
    const bytes = file ? await file.arrayBuffer().catch(() => null) : new ArrayBuffer(0);
    if (bytes) {
      scene.run(JSON.stringify(command), new Uint8Array(bytes));
    } else {
      failure = `Could not open ${file.name}: the browser cannot read it.`;
    }
  }
  const [text, ...pixels] = scene.report();
  const report = JSON.parse(text);
  const pictures = await Promise.all(pixels.map((rgba) => createImageBitmap(new ImageData(rgba, report.Size.X))));
  return { report, pictures, failure };
}

onmessage = async ({ data }) => {
  try {
    const reply = await answer(data);
    postMessage(reply, reply.pictures ?? []);
  } catch (error) {
    console.error(error);
    postMessage({ failure: "The playground has stopped, perhaps for lack of memory. Reload the page." });
  }
};
