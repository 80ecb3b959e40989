import { formatMoney } from "./money.js";

export function receiptFor(bill) {
  const lines = [`Subtotal ${formatMoney(bill.subtotal)}`];
  lines.push(`Shipping ${formatMoney(bill.shipping)}`);
  lines.push(`Total ${formatMoney(bill.total)}`);
  return lines;
}
