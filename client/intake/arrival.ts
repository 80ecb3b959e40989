import type { Arrival } from "../../shared/request-source.ts";

/** The file's bytes, since only the server knows how a mail or an old text file is encoded. */
export const arrivalOf = (file: File) =>
  new Promise<Arrival>((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = () => reject(new Error("It cannot be read. If it is a folder, drop the files in it."));
    reader.onload = () =>
      resolve({ name: file.name, base64: String(reader.result).split(";base64,")[1] ?? "" });
    reader.readAsDataURL(file);
  });
