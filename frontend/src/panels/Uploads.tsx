// What became of each file that was added.
import { useSignal } from "@preact/signals";
import { Button, Failure, Menu } from "../controls";
import { dismiss, type Report, readAgain, removeDocuments, reports } from "../state/uploads";
import { counted } from "../text";

const ENCODINGS: [string, string][] = [
  ["windows-1252", "Western European"],
  ["macintosh", "Western European, old Mac"],
  ["windows-1250", "Central European"],
  ["iso-8859-2", "Central European"],
  ["windows-1257", "Baltic"],
  ["windows-1251", "Cyrillic"],
  ["koi8-r", "Cyrillic"],
  ["windows-1253", "Greek"],
  ["windows-1254", "Turkish"],
  ["windows-1255", "Hebrew"],
  ["windows-1256", "Arabic"],
  ["windows-874", "Thai"],
  ["gb18030", "Chinese, simplified"],
  ["big5", "Chinese, traditional"],
  ["shift_jis", "Japanese"],
  ["euc-kr", "Korean"],
  ["utf-16le", "Unicode"],
  ["utf-16be", "Unicode"],
];

export const Uploads = () => (
  <>
    {reports.value.map((report) => (
      <FileReport key={report.file} report={report} />
    ))}
  </>
);

function FileReport({ report }: { report: Report }) {
  const { file, numbers, failure, warnings, columns, needsEncoding, isReading } = report;
  const [column, encoding] = [useSignal(""), useSignal("")];
  const isChosen = column.value !== (report.column ?? "") || encoding.value !== (report.encoding ?? "");
  return (
    <section class="upload" aria-label={file.name} aria-busy={isReading}>
      <div class="row">
        <span class="wide">
          <b>{file.name}</b>{" "}
          {isReading
            ? "is being read…"
            : numbers.length
              ? `gave ${counted(numbers.length, "document")}.`
              : "was not added."}
        </span>
        {numbers.length > 0 && (
          <Button kind="link" once run={() => removeDocuments(numbers)}>
            Remove
          </Button>
        )}
        <Button kind="link" once run={() => dismiss(file)}>
          Close
        </Button>
      </div>
      <Failure reason={isReading ? "" : failure} />
      {warnings.map((warning) => (
        <p key={warning}>Warning: {warning}</p>
      ))}
      {(columns.length > 0 || needsEncoding) && (
        <div class="row">
          {columns.length > 0 && (
            <Menu name="Column with the text" value={column} options={columns.map((one) => [one, one])} />
          )}
          {needsEncoding && (
            <Menu
              name="Encoding"
              value={encoding}
              options={ENCODINGS.map(([one, name]) => [one, `${name} (${one})`])}
            />
          )}
          <Button
            disabled={isReading || !isChosen}
            run={() => readAgain(report, { column: column.value, encoding: encoding.value })}
          >
            Read again
          </Button>
        </div>
      )}
    </section>
  );
}
