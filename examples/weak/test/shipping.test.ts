import { describe, expect, test } from 'vitest';
import { deliveryDays, discounted, postageCents, quote, shipsFree, zoneOf } from '../src/shipping.js';

describe('shipping', () => {
  test('puts Germany in the domestic zone', () => {
    expect(zoneOf('DE')).toBe('domestic');
  });

  test('finds a zone for France', () => {
    expect(zoneOf('FR')).toBeDefined();
  });

  test('charges something for a heavy parcel', () => {
    expect(postageCents(5000, 'europe')).toBeGreaterThan(0);
  });

  test('ships a large order for free', () => {
    expect(shipsFree(8000, 'domestic')).toBe(true);
  });

  test('applies a discount', () => {
    discounted(2000, 25);
  });

  test('estimates the days until delivery', () => {
    expect(typeof deliveryDays('world', 9)).toBe('number');
  });

  test('works', () => {
    expect(quote('DE', 1200, 2500).zone).toBe('domestic');
  });
});
