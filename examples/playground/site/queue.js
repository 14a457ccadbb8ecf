// The one way to the worker. Commands are carried out in the order sent, and those that
// arrive while it is at work go together in the next message.
const worker = new Worker("worker.js");
let waiting = [];
let busy = false;
let reportBroken = null; // set if the worker could not start

export function send(...commands) {
  if (reportBroken) {
    reportBroken();
    return;
  }
  waiting.push(...commands);
  if (busy) return;
  busy = true;
  document.body.dataset.busy = true;
  worker.postMessage(waiting);
  waiting = [];
}

// Calls receive with each reply. A reply is the latest if nothing but pointing, which
// changes no control, has been sent since.
export function listen(receive) {
  worker.onmessage = ({ data }) => {
    const latest = waiting.every((command) => command.Do === "point");
    busy = false;
    document.body.dataset.busy = false;
    if (waiting.length > 0) send();
    receive({ ...data, latest });
  };
  worker.onerror = () => {
    document.body.dataset.busy = false;
    reportBroken = () => receive({ failure: "The playground could not start: worker.js or wasm_exec.js is missing or damaged." });
    reportBroken();
  };
}
