import { strict } from "chrono-node/en";
import { MusterError } from "../../shared/error.ts";
import { DATE_ORDER_ADVICE, type DateOrder } from "../../shared/exchange.ts";
import { oneLine, utcDayOf } from "../../shared/text.ts";

/** `day` is the date as written, whatever its zone. A time without a zone is UTC. */
export type Moment = { day: string; at: number };

const YEAR_FIRST = /^(\d{4})[-/.]? ?(\d\d?)[-/.]? ?(\d\d?)\.?(?:[T, ]+(.*))?$/i;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?:[T, ]+(.*))?$/i;
// As Jira and Excel write them: 04/Oct/26, 4-Oct-26.
const SHORT_MONTH = /^(\d\d?)[-/ ]([a-z]{3})[-/ ](\d{4}|\d\d)(?:[T, ]+(.*))?$/i;
const CLOCK =
  /^(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*([ap]m)?\s*(?:Z|UTC|GMT)?\s*(?:([-+]\d\d):?(\d\d)?)?$/i;
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
// A spreadsheet's cell that has lost its format holds the days since 30 December 1899.
const SERIAL = /^[2-6]\d{4}(?:[.,]\d+)?$/;
const SERIAL_OF_1970 = 25_569;
const DAY_MS = 86_400_000;

/** With single spaces and one line, the patterns above take linear time. */
const tidied = (text: string) => oneLine(text.normalize("NFKC"));

function clockMs(clock: string) {
  const [found, hours, minutes, seconds = "0", half, zoneHours = "0", zoneMinutes = "0"] =
    CLOCK.exec(clock) ?? [];
  if (!found) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hours);
  const zone = Number(zoneHours) * 60 + Number(zoneMinutes) * (zoneHours.startsWith("-") ? -1 : 1);
  return Math.round(((hour * 60 + Number(minutes) - zone) * 60 + Number(seconds.replace(",", "."))) * 1000);
}

function momentOf(parts: (string | number | null | undefined)[], clock = "0:00"): Moment | undefined {
  const [year = 0, month = 0, day = 0] = parts.map(Number);
  const midnight = new Date(Date.UTC(year < 100 ? 2000 + year : year, month - 1, day));
  const time = clockMs(clock);
  if (midnight.getUTCMonth() !== month - 1 || time === undefined) return undefined;
  return { day: utcDayOf(midnight.getTime()), at: midnight.getTime() + time };
}

function spelledOut(text: string) {
  const [{ start } = {}, another] = strict.parse(text.slice(0, 100), { timezone: 0 });
  if (another || !start?.isCertain("year") || !start.isCertain("day")) return undefined;
  const moment = momentOf([start.get("year"), start.get("month"), start.get("day")]);
  return moment && start.isCertain("hour") ? { ...moment, at: start.date().getTime() } : moment;
}

/** Undefined for text that is no date. */
export function readDate(given: string, order: DateOrder = "day-first"): Moment | undefined {
  const text = tidied(given);
  if (SERIAL.test(text)) {
    const at = Math.round(((Number(text.replace(",", ".")) - SERIAL_OF_1970) * DAY_MS) / 1000) * 1000;
    return { day: utcDayOf(at), at };
  }
  const yearFirst = /^\d{4}(\D|\d{4})/.test(text) && YEAR_FIRST.exec(text);
  if (yearFirst) return momentOf(yearFirst.slice(1, 4), yearFirst[4]);
  const [isYearLast, first, separator, second, year, clock] = YEAR_LAST.exec(text) ?? [];
  if (isYearLast) {
    const isDayFirst = order === "day-first" || separator === ".";
    return momentOf(isDayFirst ? [year, second, first] : [year, first, second], clock);
  }
  const [isShort, day, month = "", shortYear, shortClock] = SHORT_MONTH.exec(text) ?? [];
  if (isShort) return momentOf([shortYear, MONTHS.indexOf(month.toLowerCase()) + 1, day], shortClock);
  return /\d{4}/.test(text) ? spelledOut(text) : undefined;
}

/** One date such as 25/01/2026 settles the order for the whole file. Dates with dots have the day first. */
export function dateOrderOf(cells: Iterable<{ text: string; row: number }>): DateOrder | undefined {
  const seen = new Map<DateOrder | "either", string>();
  for (const { text, row } of cells) {
    const [found, first, separator, second] = YEAR_LAST.exec(tidied(text)) ?? [];
    if (!found || separator === "." || Number(first) === Number(second)) continue;
    const order = Number(first) > 12 ? "day-first" : Number(second) > 12 ? "month-first" : "either";
    if (!seen.has(order)) seen.set(order, `"${found}" in row ${row}`);
  }
  const [dayFirst, monthFirst] = [seen.get("day-first"), seen.get("month-first")];
  if (dayFirst && monthFirst) {
    throw new MusterError(
      "invalid",
      `The date ${dayFirst} has the day first, but ${monthFirst} has the month first. Write them all one way.`,
    );
  }
  if (dayFirst || monthFirst) return dayFirst ? "day-first" : "month-first";
  if (!seen.has("either")) return undefined;
  throw new MusterError(
    "invalid",
    `The date ${seen.get("either")} could have the day or the month first. ${DATE_ORDER_ADVICE}`,
  );
}
