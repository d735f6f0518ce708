export type Zone = 'domestic' | 'europe' | 'world';

const BASE_CENTS: Record<Zone, number> = { domestic: 490, europe: 990, world: 1990 };
const INCLUDED_GRAMS = 2000;
const CENTS_PER_EXTRA_KILO = 150;
const MAX_GRAMS = 30_000;
const FREE_FROM_CENTS = 5000;
const CUTOFF_HOUR = 14;

export function zoneOf(country: string): Zone {
  if (country === '') throw new Error('A country is required');
  if (country === 'DE') return 'domestic';
  return ['AT', 'FR', 'NL', 'PL'].includes(country) ? 'europe' : 'world';
}

export function postageCents(grams: number, zone: Zone): number {
  if (grams <= 0) throw new RangeError('A parcel must weigh something');
  if (grams > MAX_GRAMS) throw new RangeError('A parcel may weigh at most 30 kg');
  const extraKilos = Math.ceil(Math.max(0, grams - INCLUDED_GRAMS) / 1000);
  return BASE_CENTS[zone] + extraKilos * CENTS_PER_EXTRA_KILO;
}

export function shipsFree(orderCents: number, zone: Zone): boolean {
  return zone === 'domestic' && orderCents >= FREE_FROM_CENTS;
}

export function discounted(cents: number, percent: number): number {
  if (percent < 0 || percent > 100) throw new RangeError('A discount lies between 0 and 100 percent');
  return Math.round((cents * (100 - percent)) / 100);
}

export function deliveryDays(zone: Zone, orderHour: number): number {
  const inTransit = zone === 'domestic' ? 1 : 5;
  return orderHour < CUTOFF_HOUR ? inTransit : inTransit + 1;
}

export function quote(country: string, grams: number, orderCents: number): { zone: Zone; cents: number } {
  const zone = zoneOf(country);
  const postage = postageCents(grams, zone);
  return { zone, cents: shipsFree(orderCents, zone) ? 0 : postage };
}
