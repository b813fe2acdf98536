// The anywidget entry point, which mounts a figure in a notebook.

import { mount } from "./view.js";

/** Hides the static image and caption that precede the widget. Returns a function to unhide them. */
function hideStaticOutputs(element, captionText) {
  for (let output = element; output; output = output.parentElement ?? output.getRootNode().host) {
    const captionOutput = output.previousElementSibling;
    const caption = captionOutput?.querySelector(".lecturelib-still");
    if (!caption?.textContent.startsWith(captionText)) continue;
    if (captionOutput.querySelector("img, canvas")) continue;
    const setDisplay = (value) => {
      for (const staticOutput of [captionOutput, captionOutput.previousElementSibling]) {
        staticOutput?.style.setProperty("display", value);
      }
    };
    setDisplay("none");
    return () => setDisplay("");
  }
}

function render({ model, el }) {
  const channel = model.get("layout"); // see FigureWidget in widget.py
  let pendingRequest;
  const requestFrame = (settings) =>
    new Promise((resolve, reject) => {
      // Every view of the model receives each reply, so the id identifies this view's request.
      pendingRequest = { id: Math.random(), resolve, reject };
      try {
        channel.send({ id: pendingRequest.id, settings });
      } catch {
        reject(new Error("Python has stopped: run the cells down to this one."));
      }
    });
  function handleReply({ id, frame, error }) {
    if (id !== pendingRequest?.id) return;
    if (error) pendingRequest.reject(new Error(error));
    else pendingRequest.resolve(frame);
  }
  channel.on("msg:custom", handleReply);
  const scene = model.get("scene");
  const timeoutMessage = "Waiting for Python. If it was restarted, run the cells down to this one.";
  mount(el, { scene, draw: requestFrame, timeoutMessage });

  let unhideStaticOutputs;
  const attachObserver = new ResizeObserver(() => {
    unhideStaticOutputs ??= hideStaticOutputs(el, scene.first.caption);
  });
  attachObserver.observe(el);
  return () => {
    channel.off("msg:custom", handleReply);
    attachObserver.disconnect();
    unhideStaticOutputs?.();
  };
}

export default { render };
