import { describe, expect, test } from 'vitest';
import { deliveryDays, discounted, postageCents, quote, shipsFree, zoneOf } from '../src/shipping.js';

describe('zoneOf', () => {
  test.each([
    ['DE', 'domestic'],
    ['AT', 'europe'],
    ['FR', 'europe'],
    ['NL', 'europe'],
    ['PL', 'europe'],
    ['JP', 'world'],
  ])('puts %s in the %s zone', (country, zone) => {
    expect(zoneOf(country)).toBe(zone);
  });

  test('refuses an empty country', () => {
    expect(() => zoneOf('')).toThrow('A country is required');
  });
});

describe('postageCents', () => {
  test('charges the base price of 490 up to exactly 2 kg', () => {
    expect(postageCents(2000, 'domestic')).toBe(490);
  });

  test('adds 150 for a started kilo, making 640', () => {
    expect(postageCents(2001, 'domestic')).toBe(640);
  });

  test('accepts a parcel of exactly 30 kg', () => {
    const worldBaseAndExtraKilos = 1990 + 28 * 150;
    expect(postageCents(30_000, 'world')).toBe(worldBaseAndExtraKilos);
  });

  test('refuses a parcel one gram over 30 kg', () => {
    expect(() => postageCents(30_001, 'world')).toThrow('at most 30 kg');
  });

  test('refuses a parcel that weighs nothing', () => {
    expect(() => postageCents(0, 'domestic')).toThrow('must weigh something');
  });
});

describe('shipsFree', () => {
  test('starts at a domestic order of exactly 50 euros', () => {
    expect(shipsFree(5000, 'domestic')).toBe(true);
  });

  test('does not hold one cent below 50 euros', () => {
    expect(shipsFree(4999, 'domestic')).toBe(false);
  });

  test('never holds abroad', () => {
    expect(shipsFree(20_000, 'europe')).toBe(false);
  });
});

describe('discounted', () => {
  test.each([
    { percent: 0, expected: 999 },
    { percent: 25, expected: 749 },
    { percent: 100, expected: 0 },
  ])('takes $percent percent off 999 cents', ({ percent, expected }) => {
    expect(discounted(999, percent)).toBe(expected);
  });

  test.each([-1, 101])('refuses a discount of %i percent', (percent) => {
    expect(() => discounted(999, percent)).toThrow('between 0 and 100');
  });
});

describe('deliveryDays', () => {
  test('delivers a domestic order placed before 14:00 in 1 day', () => {
    expect(deliveryDays('domestic', 13)).toBe(1);
  });

  test('delivers an order for abroad placed at 14:00 in 6 days', () => {
    expect(deliveryDays('world', 14)).toBe(6);
  });
});

describe('quote', () => {
  test('charges 990 for a light parcel to France', () => {
    expect(quote('FR', 800, 2500)).toEqual({ zone: 'europe', cents: 990 });
  });

  test('charges nothing for a large domestic order', () => {
    expect(quote('DE', 800, 7500)).toEqual({ zone: 'domestic', cents: 0 });
  });
});
