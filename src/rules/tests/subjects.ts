/** The production code that the rules' examples test. */

export const POSTAGE = `
export function postage(grams: number): number {
  if (grams <= 0) throw new RangeError('a parcel must weigh something');
  return grams <= 500 ? 4 : 4 + Math.ceil((grams - 500) * 0.013);
}`;

export const PLAYLIST = `
export class Playlist {
  private tracks: string[] = [];

  add(title: string): void {
    this.tracks.push(title);
  }

  titles(): string[] {
    return [...this.tracks];
  }

  search(word: string): string[] {
    return this.tracks.filter((title) => title.includes(word));
  }
}`;

export const FORECAST = `
export const station = {
  async celsius(city: string): Promise<number> {
    if (city === '') throw new Error('a city is required');
    return 20;
  },
};

export async function forecast(city: string): Promise<string> {
  return (await station.celsius(city)) < 0 ? 'frost' : 'mild';
}`;

export const BADGE = `
export function render(member: { name: string; away?: boolean }) {
  const container = { className: member.away ? 'badge badge--grey' : 'badge', textContent: member.name + (member.away ? ' (away)' : '') };
  return { container };
}`;
