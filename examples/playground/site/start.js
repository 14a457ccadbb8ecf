// This is not a module, because a page that is opened from disk cannot load one.
import("./page.js").catch(() => {
  document.body.dataset.busy = false;
  document.getElementById("error").textContent =
    "The playground could not start. It needs all of its files, served over HTTP: opening it from disk does not work.";
});
