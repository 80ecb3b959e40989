import { subtotalOf } from "./cart.js";
import { shippingFor } from "./shipping.js";

export function billFor(cart) {
  const subtotal = subtotalOf(cart);
  const shipping = shippingFor(subtotal);
  return { subtotal, shipping, total: subtotal + shipping };
}
