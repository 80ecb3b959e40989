import { MAX_TEXT_BYTES } from "../../shared/limits.ts";
import { type Arrival, tooLarge } from "../../shared/request/request-source.ts";

/** The file's bytes, since only the server knows how a mail or an old text file is encoded. */
export const arrivalOf = (file: File) =>
  new Promise<Arrival>((resolve, reject) => {
    if (file.size > MAX_TEXT_BYTES) throw tooLarge(file.name);
    const reader = new FileReader();
    reader.onerror = () => reject(new Error("It cannot be read. If it is a folder, drop the files in it."));
    reader.onload = () =>
      resolve({ name: file.name, base64: String(reader.result).split(";base64,")[1] ?? "" });
    reader.readAsDataURL(file);
  });
