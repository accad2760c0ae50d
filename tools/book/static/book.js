// Keeps "Hide the harness" as it was from one lesson to the next.
document.addEventListener("DOMContentLoaded", () => {
  const box = document.getElementById("hide-harness");
  if (box) {
    box.checked = localStorage.getItem(box.id) === "true";
    box.addEventListener("change", () => localStorage.setItem(box.id, box.checked));
  }
});

// Not every browser unfolds a file that a link leads into.
for (const event of ["DOMContentLoaded", "hashchange"]) {
  window.addEventListener(event, () => {
    const target = document.getElementById(location.hash.slice(1));
    const fold = target?.closest("details");
    if (fold) {
      fold.open = true;
      fold.scrollIntoView();
    }
  });
}
