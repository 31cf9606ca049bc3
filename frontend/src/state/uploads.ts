// Adding text and files, and taking them away again.
import { signal } from "@preact/signals";
import { call, inTurns } from "../api";
import { reasonOf, tell } from "../notices";
import { counted } from "../text";
import type { Upload } from "../types";
import { openDocument } from "./documents";
import { catchUpWithServer } from "./following";
import { textPanel } from "./page";

const MOST_BYTES = 100_000_000;
const NOTHING: Upload = { numbers: [], failure: "", warnings: [], columns: [], needsEncoding: false };

export type Choices = { column?: string; encoding?: string };
export type Report = Upload & Choices & { file: File; isReading: boolean };
/** One for each file, until the user closes it. */
export const reports = signal<Report[]>([]);

const inTurn = inTurns();

function update(file: File, fields: Partial<Report>): void {
  reports.value = reports.peek().map((one) => (one.file === file ? { ...one, ...fields } : one));
}

export function dismiss(file: File): void {
  reports.value = reports.peek().filter((one) => one.file !== file);
}

export async function addText(text: string): Promise<void> {
  const { number } = await call<{ number: number }>("paste", { text });
  tell("Added 1 document.");
  await catchUpWithServer();
  await openDocument(number);
}

export async function removeDocuments(numbers: number[]): Promise<void> {
  await call("remove", { numbers });
  const isLeft = (one: Report) => !one.numbers.length || one.numbers.some((number) => !numbers.includes(number));
  reports.value = reports.peek().filter(isLeft);
  tell(`Removed ${counted(numbers.length, "document")}.`);
  await catchUpWithServer();
}

export async function addFiles(files: File[]): Promise<void> {
  reports.value = [...files.map((file) => ({ ...NOTHING, file, isReading: true })), ...reports.peek()];
  textPanel.value = "Documents";
  const [first] = (await Promise.all(files.map((file) => read(file, {})))).flat();
  if (first !== undefined) await openDocument(first);
}

/** With another column or encoding. Its documents take the place of those that the file gave before. */
export async function readAgain(report: Report, choices: Choices): Promise<void> {
  if (report.numbers.length) await call("remove", { numbers: report.numbers });
  update(report.file, { ...choices, numbers: [], isReading: true });
  const [first] = await read(report.file, choices, report);
  if (first !== undefined) await openDocument(first);
}

const read = (file: File, choices: Choices, earlier = NOTHING) =>
  inTurn(async () => {
    const result = await upload(file, choices).catch((error) => ({
      ...NOTHING,
      failure: reasonOf(error) || "not read",
    }));
    const columns = result.columns.length ? result.columns : earlier.columns;
    update(file, {
      ...result,
      columns,
      needsEncoding: result.needsEncoding || earlier.needsEncoding,
      isReading: false,
    });
    await catchUpWithServer();
    return result.numbers;
  });

async function upload(file: File, choices: Choices): Promise<Upload> {
  if (file.size > MOST_BYTES) throw new Error("It is larger than 100 MB; name it on the command line.");
  return call<Upload>("upload", { name: file.name, content: await inBase64(file), ...choices });
}

function inBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(new Error("It cannot be read; if it is a folder, name it on the command line."));
    reader.readAsDataURL(file);
  });
}
