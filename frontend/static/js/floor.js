/** The floor is drawn again when a station joins or leaves it. */

document.addEventListener("tablewatch", (event) => {
  const { type, data } = /** @type {CustomEvent} */ (event).detail;
  if (type === "station.added" || (type === "station.changed" && "retired" in data)) location.reload();
});
