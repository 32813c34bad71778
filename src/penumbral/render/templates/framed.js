// What a report and the local page around it tell each other. It uses the helpers of print.js.

if (window.parent !== window) {
  const tell = (message) => window.parent.postMessage(message, "*");
  const root = document.documentElement;
  const tellHeight = () => tell({ reportHeight: Math.ceil(root.getBoundingClientRect().height) });
  // A browser holds back observers in a frame that is off screen.
  addEventListener("load", tellHeight);
  new ResizeObserver(tellHeight).observe(main);

  // Printed as part of the page, a report would be cut anywhere.
  addEventListener("message", ({ source, data }) => {
    if (source === window.parent && data === "print") drawForPaper().then(() => print());
  });

  // A file that is dropped here is meant for the page, and would otherwise replace the report.
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    tell({ dropped: [...event.dataTransfer.files] });
  });
}
