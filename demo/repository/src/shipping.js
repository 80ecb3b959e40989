const FREE_FROM = 5000;
const FLAT_RATE = 495;

export function shippingFor(amount) {
  // TODO: Charge no shipping on an empty cart
  return amount >= FREE_FROM ? 0 : FLAT_RATE;
}
