// Files in, by the picker or a drop, and the report out.

import { postJson, request } from "./requests.js";

/** Call `open(file)` for a file that is chosen with `picker` or dropped anywhere on the page. */
export function onFile(picker, open) {
  picker.addEventListener("change", () => {
    const [file] = picker.files;
    picker.value = ""; // or choosing the same file again would fire no event
    if (file) open(file);
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return; // dragged text stays the browser's
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop" && event.dataTransfer.files.length) open(event.dataTransfer.files[0]);
    });
  }
}

export async function readProse(file) {
  const path = `api/read?${new URLSearchParams({ name: file.name, join_lines: true })}`;
  const response = await request(path, { method: "POST", body: await file.arrayBuffer() });
  return response.json();
}

export async function downloadReport(body) {
  const response = await postJson("api/report", body);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = "foveal-report.html";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
